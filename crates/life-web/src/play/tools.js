// What a mouse, a pen or a finger does on the grid.

import { clamp, css, stateColour, turnCamera, watchGestures } from "./drawing.js";
import { board, flatView, panBy, zoomBy } from "./camera.js";
import { all, byId, setPressed } from "./dom.js";
import { coalesced, perform, refresh, showCameraChange } from "./frames.js";
import { events, is3d, isLine, overlay, session, settings } from "./state.js";
import { colours, draw, stateAt } from "./view.js";

/** @typedef {import("./drawing.js").Drag} Drag */

/** The server's limit on the cells of one `paint` command. */
const MAX_PAINTED_CELLS = 1024;
/** A finger paints only once it has moved this far or been lifted, because it may be the start of a pinch. */
const TOUCH_SLOP_PX = 8;
/** A stroke is sampled this many times in each cell, so that it misses no cell that it crosses. */
const SAMPLES_PER_CELL = 4;
const MIN_CUBE_ZOOM = 0.25;
const MAX_CUBE_ZOOM = 64;

/** @type {(cell: number[]) => number[]} A cell of the canvas as a point of the grid. */
export const toPoint = ([x, y]) => [x, y, is3d() ? settings.layer : 0];

/** @type {(a: number[], b: number[]) => number[]} The rectangle that has two cells as opposite corners. */
export function rectBetween([ax, ay], [bx, by]) {
  return [Math.min(ax, bx), Math.min(ay, by), Math.abs(ax - bx) + 1, Math.abs(ay - by) + 1];
}

/** @type {(cell: number[]) => number} Drawing on a cell that already has the chosen state erases it, as in Golly. */
export const stateToPaint = cell =>
  settings.tool === "erase" || stateAt(cell) === settings.drawnState ? 0 : settings.drawnState;

/** @type {(tool: string) => void} */
export function chooseTool(tool) {
  settings.tool = board.dataset.tool = tool;
  for (const button of all("button[data-tool]")) setPressed(button, button.dataset.tool === tool);
}

/** @type {(layer: number) => void} */
export function chooseLayer(layer) {
  const [first, end] = session.rule.ranges[2] ?? [-(2 ** 30), 2 ** 30];
  settings.layer = clamp(Math.round(layer), first, end - 1);
  refresh();
}

/** @type {(offset: number[]) => void} */
export function turnCubes(offset) {
  settings.cubeCamera = turnCamera(settings.cubeCamera, offset);
  draw();
}

/** @type {(start: number[], isTouch: boolean) => Drag} */
function paintStroke(start, isTouch) {
  const state = stateToPaint(flatView().cellAt(start));
  /** @type {number[][]} */
  const unsent = [];
  const seen = new Set();
  let continues = false;
  let last = start;
  const flush = coalesced(async () => {
    while (unsent.length > 0) {
      await perform("paint", { cells: unsent.splice(0, MAX_PAINTED_CELLS), state, continues });
      continues = true;
    }
  });
  const paintTo = (/** @type {number[]} */ end) => {
    const view = flatView();
    const samples = Math.ceil(Math.hypot(end[0] - last[0], end[1] - last[1]) / Math.max(view.cellPx, 1) * SAMPLES_PER_CELL);
    for (let sample = 0; sample <= samples; sample++) {
      const cell = view.cellAt(last.map((from, axis) => from + (end[axis] - from) * sample / (samples || 1)));
      if (!seen.has(String(cell))) unsent.push(toPoint(cell));
      seen.add(String(cell));
    }
    last = end;
    flush();
  };
  if (!isTouch) paintTo(start);
  return {
    move: position => {
      if (seen.size > 0 || Math.hypot(position[0] - start[0], position[1] - start[1]) > TOUCH_SLOP_PX) paintTo(position);
    },
    end: isCancelled => isCancelled || paintTo(last),
  };
}

/** @type {(first: number[], selection: number[]) => Drag} */
function dragSelection(first, selection) {
  let cell = first;
  const move = coalesced(() => {
    return perform("move", { corner: [selection[0] + cell[0] - first[0], selection[1] + cell[1] - first[1], 0] });
  });
  return {
    move: position => {
      const next = flatView().cellAt(position);
      if (String(next) === String(cell)) return;
      cell = next;
      move();
    },
  };
}

/** @type {(start: number[]) => Drag} Moves the selection, or drags out a new one. A click deselects. */
function select(start) {
  const first = flatView().cellAt(start);
  const { selection } = session.status;
  const isInside = selection && first.every((at, axis) => at >= selection[axis] && at < selection[axis] + selection[axis + 2]);
  if (isInside) return dragSelection(first, selection);
  return {
    move: position => {
      const rect = rectBetween(first, flatView().cellAt(position));
      if (rect[2] * rect[3] > 1 || overlay.draftSelection) overlay.draftSelection = isLine() ? [rect[0], 0, rect[2], 1] : rect;
      draw();
    },
    end: isCancelled => {
      const rect = overlay.draftSelection;
      overlay.draftSelection = null;
      if (!isCancelled) perform("select", { rect });
    },
  };
}

/** @type {(offset: number[]) => void} */
function pan(offset) {
  panBy(offset);
  showCameraChange();
}

/** @type {(factor: number, anchor?: number[]) => void} */
export function zoom(factor, anchor) {
  zoomBy(factor, anchor);
  showCameraChange();
}

/** @type {(position: number[], event: PointerEvent) => Drag} */
function startDrag(position, event) {
  overlay.cursor = null;
  if (settings.tool === "pan" || event.button !== 0) return { move: (_, offset) => pan(offset) };
  if (settings.tool === "select" || event.shiftKey) return select(position);
  return paintStroke(position, event.pointerType === "touch");
}

function showDrawnState() {
  const lastState = session.rule.states - 1;
  settings.drawnState = clamp(settings.drawnState, 1, lastState);
  Object.assign(byId("state"), { max: lastState, value: settings.drawnState });
  byId("stateField").hidden = lastState === 1;
  byId("swatch").style.background = css(stateColour(colours(), settings.drawnState));
}

export function setUpTools() {
  chooseTool(settings.tool);
  for (const button of all("button[data-tool]")) button.onclick = () => chooseTool(String(button.dataset.tool));
  byId("state").onchange = () => {
    settings.drawnState = Math.round(byId("state").valueAsNumber) || 1;
    showDrawnState();
    chooseTool("draw");
  };
  byId("layer").onchange = () => chooseLayer(byId("layer").valueAsNumber || 0);
  events.addEventListener("rule", showDrawnState);

  board.oncontextmenu = (/** @type {Event} */ event) => event.preventDefault();
  watchGestures(board, { drag: startDrag, pan, zoom });
  watchGestures(byId("cubes"), {
    drag: () => ({ move: (_, offset) => turnCubes(offset) }),
    pan: offset => (settings.cubeCamera.pan = settings.cubeCamera.pan.map((from, axis) => from + offset[axis])),
    zoom: factor => {
      settings.cubeCamera.zoom = clamp(settings.cubeCamera.zoom * factor, MIN_CUBE_ZOOM, MAX_CUBE_ZOOM);
      draw();
    },
  });
}
