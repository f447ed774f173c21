// Which part of the plane is on the canvas.

import { FlatView, clamp, fitCamera, panCamera, zoomCamera } from "./drawing.js";
import { byId } from "./dom.js";
import { isLine, session, settings } from "./state.js";

/** @typedef {import("./drawing.js").FlatCamera} FlatCamera */
/** @typedef {import("./drawing.js").CellRect} CellRect */

const MAX_CELL_PX = 96;
const MIN_CELL_PX = 2 ** -900;
const MAX_FITTED_CELL_PX = 24;
/** The share of the canvas that a fitted pattern takes, which leaves it room to move. */
const FITTED_SHARE = 0.8;
/** The greatest distance of the view from the origin, in pixels. Further away, a float cannot tell pixels apart. */
const MAX_DISTANCE_PX = 2 ** 44;
/** The generations of a 1D run that a fitted view has room for. */
const LINE_HISTORY_ROWS = 64;
/** Stands for the length of an unbounded axis. */
const FAR = 2 ** 50;

export const board = byId("board");

const size = () => ({ width: Math.max(board.clientWidth, 1), height: Math.max(board.clientHeight, 1) });
const tiling = () => session.constants.tilings[session.rule.tiling];
const camera = () => settings.camera ?? { centre: [0, 0], cellPx: MAX_FITTED_CELL_PX };

export const flatView = () => new FlatView(tiling(), camera(), size());

/** @type {(camera: FlatCamera) => void} */
function setCamera({ centre, cellPx }) {
  const maxCellPx = Math.min(MAX_CELL_PX, MAX_DISTANCE_PX / Math.hypot(...centre));
  settings.camera = { centre, cellPx: clamp(cellPx, MIN_CELL_PX, maxCellPx) };
}

/** @type {(offset: number[]) => void} */
export function panBy(offset) {
  settings.followsPattern = false;
  setCamera(panCamera(camera(), offset));
}

/** @type {(factor: number, anchor?: number[]) => void} */
export function zoomBy(factor, anchor) {
  settings.followsPattern = false;
  setCamera(zoomCamera(camera(), clamp(camera().cellPx * factor, MIN_CELL_PX, MAX_CELL_PX), anchor));
}

/** @type {() => CellRect | null} The cells of the grid, or null if it has no edges. */
export function gridRect() {
  const [columns, rows] = session.rule.ranges;
  if (!columns && !rows) return null;
  const [[left, right], [top, bottom]] = [columns ?? [-FAR, FAR], rows ?? [-FAR, FAR]];
  return [left, top, right - left, bottom - top];
}

/** Shows the whole grid along each bounded axis, and the whole pattern along any other. */
export function fit() {
  const rect = [...(session.status.bounds ?? [0, 0, 1, 1])];
  for (const axis of [0, 1]) {
    const range = session.rule.ranges[axis];
    if (range) [rect[axis], rect[axis + 2]] = [range[0], range[1] - range[0]];
  }
  if (isLine()) [rect[1], rect[3]] = [1 - LINE_HISTORY_ROWS, LINE_HISTORY_ROWS];
  const { width, height } = size();
  setCamera(fitCamera(tiling(), rect, [width * FITTED_SHARE, height * FITTED_SHARE], MAX_FITTED_CELL_PX));
}

/** @type {() => number[]} The cell in the middle of the canvas. */
export function middleCell() {
  const view = flatView();
  const [x, y] = view.cellAt([view.width / 2, view.height / 2]);
  return [x, isLine() ? 0 : y];
}

/** @type {(cell: number[]) => void} Moves the view just far enough to show a cell. */
export function reveal([x, y]) {
  const view = flatView();
  const margin = Math.min(3 * view.cellPx, view.width / 4, view.height / 4);
  const offset = view.pixel(x, y).map((position, axis) => {
    return clamp(position, margin, [view.width, view.height][axis] - margin) - position;
  });
  if (offset.some(Boolean)) panBy(offset);
}

/** @type {() => import("./state.js").DotRect} The dots to ask for: those in view, each at least a pixel wide. */
export function visibleDots() {
  const view = flatView();
  const level = Math.max(Math.ceil(-Math.log2(view.cellPx * Math.min(...view.tiling.step))), 0);
  const [x, y, columns, rows] = view.visibleCells().map(cells => cells / 2 ** level);
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [width, height] = [Math.ceil(x + columns) - left, Math.ceil(y + rows) - top];
  return { left, top, width, height, level, layer: settings.layer };
}
