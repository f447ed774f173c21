// Draws the grid, and in 3D the cubes beside it.

import * as drawing from "./drawing.js";
import { ageColours, withAges } from "./ages.js";
import { board, cubeBox, flatView, gridRect, nearestOnGrid } from "./camera.js";
import { byId } from "./dom.js";
import { drawDots } from "./dots.js";
import { selectionEdges, withWrappedCopies } from "./selection.js";
import { drawSolid } from "./solid.js";
import { is3d, isLine, overlay, session, settings } from "./state.js";

/** @typedef {import("./drawing.js").Surface} Surface */
/** @typedef {import("./drawing.js").FlatView} FlatView */

const SELECTION_OPACITY = 0.15;
const POINTER_OPACITY = 0.45;
const BEYOND_EDGE_OPACITY = 0.45;
/** How much of the live colour a cell of an adjacent layer gets. */
const ADJACENT_LAYER_STRENGTH = 0.14;
/** A smaller cell gets no mark under the pointer. */
const MIN_MARKED_CELL_PX = 4;
/** A selection is cut off this far outside the canvas, which cannot draw lines of any length. */
const OFFSCREEN_PX = 8;

/** @type {() => import("./drawing.js").Colours} */
export function colours() {
  const own = session.rule.colours[drawing.darkScheme.matches ? "dark" : "light"];
  if (!is3d()) return own;
  const [dead, live] = own.states;
  return { ...own, states: [dead, live, drawing.mix(own.background, live, ADJACENT_LAYER_STRENGTH)] };
}

/** Whether the cells of the rule can be coloured by age. The walls of a Margolus rule are states of their own. */
export const hasAges = () => session.rule.states === 2 && !is3d() && !isLine();

/** @type {import("./state.js").Dots | null} The dots in view, with ages in place of states. */
let agedDots = null;

/** @type {(change: "step" | "edit" | "restart") => void} Takes account of new dots. */
export function updateAges(change) {
  const { dots } = session;
  const showsAges = dots && settings.coloursByAge && hasAges() && dots.rect.level === 0 && !dots.areDensities && !dots.bytes.includes(2);
  agedDots = showsAges ? withAges(dots, change === "restart" ? null : agedDots, change === "step") : null;
}

/** @type {() => number[] | null} The cell under the mouse, if that is on the grid. */
export function pointedCell() {
  const cell = overlay.pointer && flatView().cellAt(overlay.pointer);
  return cell && String(nearestOnGrid(cell)) === String(cell) ? cell : null;
}

// An opaque canvas need not be blended with the page behind it.
board.getContext("2d", { alpha: false });

/** @type {(surface: Surface, view: FlatView, grid: number[]) => void} */
function drawEdges(surface, view, grid) {
  const { context, colours, width, height } = surface;
  drawing.drawOutline(surface, view, grid, colours.border);
  if (isLine() || !view.isSquare) return;
  context.rect(0, 0, width, height);
  context.fillStyle = drawing.css(colours.gridLine, BEYOND_EDGE_OPACITY);
  context.fill("evenodd");
}

/** @type {(surface: Surface, rect: number[]) => void} */
function drawSelection({ context, colours, width, height }, rect) {
  const [left, top, right, bottom] = selectionEdges(rect).map((edge, index) => {
    return drawing.clamp(edge, -OFFSCREEN_PX, [width, height][index % 2] + OFFSCREEN_PX);
  });
  Object.assign(context, { strokeStyle: drawing.css(colours.accent), fillStyle: drawing.css(colours.accent, SELECTION_OPACITY), lineWidth: 2 });
  context.fillRect(left, top, right - left, bottom - top);
  context.strokeRect(left, top, right - left, bottom - top);
}

/** @type {(surface: Surface, view: FlatView) => void} */
function drawOverlay(surface, view) {
  const { context, colours } = surface;
  const selection = session.status.selection ? withWrappedCopies(session.status.selection) : [];
  for (const rect of overlay.draftSelection ? [overlay.draftSelection] : selection) drawSelection(surface, rect);
  const pointed = settings.tool !== "pan" && view.cellPx >= MIN_MARKED_CELL_PX && pointedCell();
  if (pointed) {
    context.beginPath();
    drawing.addPolygon(context, view.polygon(pointed[0], pointed[1]));
    context.fillStyle = drawing.css(colours.accent, POINTER_OPACITY);
    context.fill();
  }
  if (overlay.cursor) {
    context.beginPath();
    drawing.addPolygon(context, view.polygon(overlay.cursor[0], overlay.cursor[1]));
    Object.assign(context, { strokeStyle: drawing.css(colours.accent), lineWidth: 3 });
    context.stroke();
  }
}

function drawBoard() {
  const surface = drawing.beginDrawing(board, agedDots ? ageColours(colours()) : colours());
  const view = flatView();
  const hasGridLines = view.cellPx >= drawing.DEFAULT_GRID_MIN_CELL_PX;
  const dots = agedDots ?? session.dots;
  if (dots) drawDots(surface, view, dots, hasGridLines);
  const grid = gridRect();
  if (hasGridLines) drawing.drawGridLines(surface, view, grid ?? view.visibleCells());
  if (grid) drawEdges(surface, view, grid);
  drawOverlay(surface, view);
}

/** @type {(cubes: import("./state.js").Cubes) => void} Draws all the layers, and outlines the selection or else the edited layer. */
function drawAllLayers(cubes) {
  const surface = drawing.beginDrawing(byId("cubes"), colours());
  const box = cubeBox(cubes);
  const view = drawSolid(surface, settings.cubeCamera, box, cubes);
  const { context } = surface;
  const { selection, isRunning } = session.status;
  context.beginPath();
  if (selection) {
    const corner = [selection[0] - box.corner[0], selection[1] - box.corner[1], 0];
    for (const axis of [0, 1, 2]) drawing.addPolygon(context, view.boxFace(corner, [selection[2], selection[3], box.sides[2]], axis, true));
    context.fillStyle = drawing.css(surface.colours.accent, SELECTION_OPACITY);
    context.fill();
  } else if (!isRunning) {
    drawing.addPolygon(context, view.boxFace([0, 0, settings.layer - box.corner[2] + 0.5], [box.sides[0], box.sides[1], 0], 2, true));
  }
  context.strokeStyle = drawing.css(surface.colours.accent);
  context.stroke();
}

let isDrawPending = false;

/** Draws at the next refresh of the screen. */
export function draw() {
  if (isDrawPending || !session.status) return;
  isDrawPending = true;
  requestAnimationFrame(() => {
    isDrawPending = false;
    drawBoard();
    if (is3d() && session.cubes && byId("cubes").clientWidth > 0) drawAllLayers(session.cubes);
  });
}
