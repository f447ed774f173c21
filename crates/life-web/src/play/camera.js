// Which part of the plane is on the canvas, and which part of space is in the box of a 3D pattern.

import { FlatView, clamp, fitCamera, panCamera, planeBox, zoomCamera } from "./drawing.js";
import { byId } from "./dom.js";
import { isLine, session, settings } from "./state.js";

/** @typedef {import("./drawing.js").FlatCamera} FlatCamera */
/** @typedef {import("./drawing.js").CellRect} CellRect */

const MAX_CELL_PX = 160;
const MIN_CELL_PX = 2 ** -900;
/** The largest fitted cell on an unbounded grid, where a small pattern needs room to grow. */
const MAX_FITTED_CELL_PX = 24;
/** The share of the canvas that a fitted pattern takes, and that a fitted grid does. */
const PATTERN_SHARE = 0.8;
const GRID_SHARE = 0.97;
/** A pattern that is followed may move through this share of the free space before the view moves with it. */
const FOLLOW_SLACK = 0.4;
/** A pattern that is followed is fitted again once it could be shown this many times larger. */
const MAX_FOLLOW_SHRINKAGE = 16;
/** The greatest distance of the view from the origin, in pixels. Further away, a float cannot tell pixels apart. */
const MAX_DISTANCE_PX = 2 ** 44;
/** The earlier generations of an unbounded 1D run that a fitted view has room for. */
const LINE_HISTORY_ROWS = 64;
/** How far down the canvas the current generation of a 1D run is. */
const LINE_POSITION = 0.86;
/** Stands for the length of an unbounded axis. */
const FAR = 2 ** 50;
const MIN_BOX_SIDE = 12;
/** The box of an unbounded 3D pattern grows to this many times the pattern's longest side. */
const BOX_GROWTH = 1.5;

export const board = byId("board");

const size = () => [Math.max(board.clientWidth, 1), Math.max(board.clientHeight, 1)];
const tiling = () => session.tilings[session.rule.tiling];
const camera = () => settings.camera ?? { centre: [0, 0], cellPx: MAX_FITTED_CELL_PX };

export const flatView = () => new FlatView(tiling(), camera(), { width: size()[0], height: size()[1] });

export const isBounded = () => Boolean(session.rule.ranges[0] && session.rule.ranges[1]);

/** @type {(camera: FlatCamera) => void} */
function setCamera({ centre, cellPx }) {
  const maxCellPx = Math.min(MAX_CELL_PX, MAX_DISTANCE_PX / Math.hypot(...centre));
  settings.camera = { centre, cellPx: clamp(cellPx, MIN_CELL_PX, maxCellPx) };
}

/** @type {(offset: number[]) => void} */
export function panBy(offset) {
  settings.followsPattern = settings.isFitted = false;
  setCamera(panCamera(camera(), offset));
}

/** @type {(factor: number, anchor?: number[]) => void} */
export function zoomBy(factor, anchor) {
  settings.isFitted = false;
  setCamera(zoomCamera(camera(), clamp(camera().cellPx * factor, MIN_CELL_PX, MAX_CELL_PX), anchor));
  if (factor > 1 && camera().cellPx > fittedCamera(liveRect(), MAX_CELL_PX).cellPx) settings.followsPattern = false;
}

/** @type {() => number[]} The middle, the width and the height of the part of the plane that is in view. */
export const viewedArea = () => [...camera().centre, ...size().map(side => side / camera().cellPx)];

/** @type {(area: number[]) => void} The inverse of `viewedArea`, for a canvas of any size. */
export function viewArea([x, y, width, height]) {
  settings.isFitted = false;
  setCamera({ centre: [x, y], cellPx: Math.min(size()[0] / width, size()[1] / height) });
}

/** @type {() => CellRect | null} The cells of the grid, or null if it has no edges. */
export function gridRect() {
  const [columns, rows] = session.rule.ranges;
  if (!columns && !rows) return null;
  const [[left, right], [top, bottom]] = [columns ?? [-FAR, FAR], rows ?? [-FAR, FAR]];
  return [left, top, right - left, bottom - top];
}

/** @type {() => CellRect} */
const liveRect = () => [...(session.status.bounds ?? [0, 0, 1, 1])];

/** @type {(rect: CellRect, maxCellPx: number, share?: number) => FlatCamera} */
const fittedCamera = (rect, maxCellPx, share = PATTERN_SHARE) => fitCamera(tiling(), rect, size().map(side => side * share), maxCellPx);

/** @type {(camera: FlatCamera) => FlatCamera} Puts the row of a 1D rule near the bottom, under its earlier generations. */
function withRowInPlace({ centre, cellPx }) {
  return { centre: isLine() ? [centre[0], (0.5 - LINE_POSITION) * size()[1] / cellPx] : centre, cellPx };
}

/** Shows the whole grid along each bounded axis, and the whole pattern along any other. */
export function fit() {
  const rect = liveRect();
  for (const axis of [0, 1]) {
    const range = session.rule.ranges[axis];
    if (range) [rect[axis], rect[axis + 2]] = [range[0], range[1] - range[0]];
  }
  if (isLine() && !isBounded()) rect[3] = LINE_HISTORY_ROWS;
  setCamera(withRowInPlace(isBounded() ? fittedCamera(rect, MAX_CELL_PX, GRID_SHARE) : fittedCamera(rect, MAX_FITTED_CELL_PX)));
  settings.isFitted = true;
  box = null;
}

/** Moves the view, and zooms out, just as far as keeps the pattern well inside it. */
export function follow() {
  if (!session.status.bounds || (isBounded() && settings.isFitted)) return;
  const fitted = fittedCamera(liveRect(), MAX_CELL_PX);
  if (Math.min(fitted.cellPx, MAX_FITTED_CELL_PX) > MAX_FOLLOW_SHRINKAGE * camera().cellPx) return fit();
  const cellPx = Math.min(camera().cellPx, fitted.cellPx);
  const span = planeBox(tiling(), liveRect()).slice(2);
  const centre = fitted.centre.map((middle, axis) => {
    const slack = FOLLOW_SLACK * (size()[axis] / cellPx - span[axis]) / 2;
    return clamp(camera().centre[axis], middle - slack, middle + slack);
  });
  setCamera(withRowInPlace({ centre, cellPx }));
}

/** @type {import("./solid.js").Box | null} */
let box = null;

/**
 * The box to draw a 3D pattern in. In unbounded space it stays put until the pattern reaches a wall, so that motion shows.
 * @type {(cubes: import("./state.js").Cubes) => import("./solid.js").Box}
 */
export function cubeBox({ corner, sides, positions }) {
  /** @type {number[][]} */
  const ranges = session.rule.ranges;
  if (ranges[0]) return { corner: ranges.map(([start]) => start), sides: ranges.map(([start, end]) => end - start) };
  if (box && positions.length === 0) return box;
  const longest = Math.max(...sides);
  if (!box || box.sides[0] < longest + 2) {
    const side = Math.max(Math.ceil(longest * BOX_GROWTH), MIN_BOX_SIDE);
    box = { corner: corner.map((start, axis) => start - Math.floor((side - sides[axis]) / 2)), sides: [side, side, side] };
  }
  const side = box.sides[0];
  box.corner = box.corner.map((start, axis) => clamp(start, corner[axis] + sides[axis] + 1 - side, corner[axis] - 1));
  return box;
}

/** @type {() => number[]} The cell in the middle of the canvas, or the nearest one of the grid. */
export function middleCell() {
  const view = flatView();
  return nearestOnGrid(view.cellAt([view.width / 2, view.height / 2]));
}

/** @type {(cell: number[]) => number[]} */
export function nearestOnGrid(cell) {
  const grid = gridRect();
  return grid ? cell.map((at, axis) => clamp(at, grid[axis], grid[axis] + grid[axis + 2] - 1)) : cell;
}

/** @type {(cell: number[]) => void} Moves the view just far enough to show a cell. */
export function reveal([x, y]) {
  if (isBounded() && settings.isFitted) return;
  const view = flatView();
  const margin = Math.min(3 * view.cellPx, view.width / 4, view.height / 4);
  const offset = view.pixel(x, y).map((position, axis) => clamp(position, margin, size()[axis] - margin) - position);
  if (offset.some(Boolean)) panBy(offset);
}

/** @type {() => import("./state.js").DotRect} The dots to ask for: those of the grid in view, each at least a pixel wide. */
export function visibleDots() {
  const view = flatView();
  const level = Math.max(Math.ceil(-Math.log2(view.cellPx * Math.min(...view.tiling.step))), 0);
  const cells = view.visibleCells();
  for (const axis of isLine() ? [0] : [0, 1]) {
    const [start, end] = session.rule.ranges[axis] ?? [-Infinity, Infinity];
    const first = clamp(cells[axis], start, end - 1);
    [cells[axis], cells[axis + 2]] = [first, Math.max(Math.min(cells[axis] + cells[axis + 2], end) - first, 1)];
  }
  const [x, y, columns, rows] = cells.map(count => count / 2 ** level);
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [width, height] = [Math.ceil(x + columns) - left, Math.ceil(y + rows) - top];
  return { left, top, width, height, level, layer: settings.layer };
}
