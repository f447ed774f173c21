// What a mouse, a pen or a finger does on the grid.

import { clamp, css, pointerPosition, stateColour, turnCamera, watchGestures } from "./drawing.js";
import { board, flatView, panBy, zoomBy } from "./camera.js";
import { all, byId, notify, setPressed, setText } from "./dom.js";
import { coalesced, perform, setLayer, showCameraChange } from "./frames.js";
import { holdsCell, selectionBetween } from "./selection.js";
import { events, is3d, isEmbedded, overlay, session, settings } from "./state.js";
import { colours, draw, pointedCell } from "./view.js";

/** @typedef {import("./drawing.js").Drag} Drag */

/** The session's limit on the cells of one `paint` command. */
const MAX_PAINTED_CELLS = 4096;
/** In a view of smaller cells, a short stroke would cross more cells than can be painted at once. */
const MIN_PAINTED_CELL_PX = 1 / 32;
/** A finger paints only once it has moved this far or been lifted, because it may be the start of a pinch. */
const TOUCH_SLOP_PX = 8;
/** A stroke is sampled this many times in each cell, so that it misses no cell that it crosses. */
const SAMPLES_PER_CELL = 4;
const MIN_CUBE_ZOOM = 0.25;
const MAX_CUBE_ZOOM = 64;

/** @type {(cell: number[]) => number[]} A cell of the canvas as a point of the grid. */
export const toPoint = ([x, y]) => [x, y, is3d() ? settings.layer : 0];

/** The fields of a `paint` command that begins a stroke. */
export const brush = () => ({ state: settings.tool === "erase" ? 0 : settings.drawnState, toggles: true, continues: false });

/** @type {(tool: string) => void} */
export function chooseTool(tool) {
  settings.tool = board.dataset.tool = tool;
  for (const button of all("button[data-tool]")) setPressed(button, button.dataset.tool === tool);
}

/** @type {(showsLayer: boolean) => void} Chooses between the two views of a 3D pattern, if only one fits. */
export function showLayer(showsLayer) {
  settings.showsLayer = showsLayer;
  document.body.classList.toggle("showsLayer", showsLayer);
  setText(byId("switchView"), showsLayer ? "Show cubes" : "Edit a layer");
}

/** @type {(layer: number) => void} */
export function chooseLayer(layer) {
  setLayer(layer);
  showCameraChange();
}

/** @type {(offset: number[]) => void} */
export function turnCubes(offset) {
  settings.cubeCamera = turnCamera(settings.cubeCamera, offset);
  draw();
}

/** @type {(factor: number) => void} */
export function zoomCubes(factor) {
  settings.cubeCamera.zoom = clamp(settings.cubeCamera.zoom * factor, MIN_CUBE_ZOOM, MAX_CUBE_ZOOM);
  draw();
}

/** @type {(start: number[], isTouch: boolean) => Drag} */
function paintStroke(start, isTouch) {
  let fields = brush();
  /** @type {number[][]} */
  const unsent = [];
  const seen = new Set();
  let last = start;
  let isCancelled = false;
  const flush = coalesced(async () => {
    while (unsent.length > 0 && !isCancelled) {
      const reply = await perform("paint", { cells: unsent.splice(0, MAX_PAINTED_CELLS), ...fields });
      if (reply) fields = { state: reply.state, toggles: false, continues: true };
    }
    if (isCancelled && fields.continues) {
      fields.continues = false;
      await perform("cancelStroke");
    }
  });
  const paintTo = (/** @type {number[]} */ end) => {
    const view = flatView();
    if (view.cellPx < MIN_PAINTED_CELL_PX) return notify("zoom in to draw");
    const samples = Math.ceil(Math.hypot(end[0] - last[0], end[1] - last[1]) / view.cellPx * SAMPLES_PER_CELL);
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
    end: isPinch => {
      isCancelled = isPinch;
      if (isPinch) flush();
      else paintTo(last);
    },
  };
}

/** @type {(first: number[], selection: number[]) => Drag} */
function dragSelection(first, [left, top]) {
  let cell = first;
  let continues = false;
  const move = coalesced(async () => {
    const reply = await perform("move", { corner: [left + cell[0] - first[0], top + cell[1] - first[1], 0], continues });
    continues ||= Boolean(reply);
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
  const { selection, isRunning } = session.status;
  if (selection && holdsCell(selection, first)) return dragSelection(first, selection);
  return {
    move: position => {
      const rect = selectionBetween(first, flatView().cellAt(position));
      if (rect[2] * rect[3] === 1 && !overlay.draftSelection) return;
      // The next step would end the selection.
      if (isRunning && !overlay.draftSelection) perform("pause");
      overlay.draftSelection = rect;
      draw();
    },
    end: isCancelled => {
      const rect = overlay.draftSelection;
      overlay.draftSelection = null;
      if (!isCancelled) perform("select", { rect });
      draw();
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
  if (!session.status) return;
  zoomBy(factor, anchor);
  showCameraChange();
}

/** @type {(position: number[], event: PointerEvent) => Drag} */
function startDrag(position, event) {
  overlay.cursor = null;
  if (!session.status) return { move: () => {} };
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

function showCoordinates() {
  const cell = overlay.cursor ?? pointedCell();
  const numbers = cell ? toPoint(cell).slice(0, is3d() ? 3 : 2) : [];
  setText(byId("coordinates"), numbers.map(number => (Number.isSafeInteger(number) ? number : number.toPrecision(4))).join(", "));
}

/** @type {(position: number[] | null) => void} */
function movePointer(position) {
  overlay.pointer = position;
  if (!session.status) return;
  showCoordinates();
  draw();
}

export function setUpTools() {
  chooseTool(settings.tool);
  showLayer(settings.showsLayer);
  for (const button of all("button[data-tool]")) {
    button.onclick = () => {
      chooseTool(String(button.dataset.tool));
      if (is3d()) showLayer(true);
    };
  }
  // These two act on every key, because a click on the grid comes before the field's "change".
  byId("state").oninput = () => {
    settings.drawnState = clamp(Math.round(byId("state").valueAsNumber) || 1, 1, session.rule.states - 1);
    chooseTool("draw");
  };
  byId("layer").oninput = () => Number.isFinite(byId("layer").valueAsNumber) && chooseLayer(byId("layer").valueAsNumber);
  byId("state").onchange = showDrawnState;
  byId("layer").onchange = () => (byId("layer").value = settings.layer);
  events.addEventListener("rule", showDrawnState);
  events.addEventListener("frame", showCoordinates);

  board.oncontextmenu = (/** @type {Event} */ event) => event.preventDefault();
  board.onpointermove = (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && movePointer(pointerPosition(board, event));
  board.onpointerleave = () => movePointer(null);
  // An embedded player leaves the wheel to the page around it until it has been clicked.
  const takesWheel = () => !isEmbedded || document.hasFocus();
  watchGestures(board, { drag: startDrag, pan, zoom, takesWheel });
  watchGestures(byId("cubes"), {
    drag: () => ({ move: (_, offset) => turnCubes(offset) }),
    pan: offset => (settings.cubeCamera.pan = settings.cubeCamera.pan.map((from, axis) => from + offset[axis])),
    zoom: zoomCubes,
    takesWheel,
  });
}
