// Where a selection lies on the screen. On hexagons its rows are staggered, as `Region` in life-session explains.

import { flatView, gridRect } from "./camera.js";
import { isHexagonal, isLine, session } from "./state.js";

/** @typedef {import("./drawing.js").CellRect} CellRect */

/** @type {(top: number, y: number) => number} The columns by which row `y` of a selection starts further right than its first. */
const indent = (top, y) => (isHexagonal() ? Math.floor((y - top) / 2) : 0);

/** @type {(a: number[], b: number[]) => CellRect} The selection that has two cells as opposite corners. */
export function selectionBetween(a, b) {
  const [top, bottom] = isLine() ? [0, 0] : [Math.min(a[1], b[1]), Math.max(a[1], b[1])];
  const columns = [a, b].map(([x, y]) => x - indent(top, y));
  return [Math.min(...columns), top, Math.abs(columns[0] - columns[1]) + 1, bottom - top + 1];
}

/** @type {(rect: CellRect) => CellRect[]} A selection, and its copies across the joined edges that it overhangs. */
export function withWrappedCopies(rect) {
  const grid = gridRect();
  if (!grid || !session.rule.wraps) return [rect];
  const [columnShifts, rowShifts] = [0, 1].map(axis => {
    const end = rect[axis] + rect[axis + 2] + (axis === 0 ? indent(0, rect[3] - 1) : 0);
    return [0, ...(rect[axis] < grid[axis] ? [grid[axis + 2]] : []), ...(end > grid[axis] + grid[axis + 2] ? [-grid[axis + 2]] : [])];
  });
  return columnShifts.flatMap(right => rowShifts.map(down => [rect[0] + right, rect[1] + down, rect[2], rect[3]]));
}

/** @type {(rect: CellRect, cell: number[]) => boolean} */
export function holdsCell(rect, [x, y]) {
  return withWrappedCopies(rect).some(([left, top, columns, rows]) => {
    const column = x - indent(top, y);
    return y >= top && y < top + rows && column >= left && column < left + columns;
  });
}

/** @type {(rect: CellRect) => number[]} The left, top, right and bottom of a selection, in pixels. */
export function selectionEdges([x, y, columns, rows]) {
  const view = flatView();
  const [topLeft, topRight] = view.outline([x, y, columns, 1]);
  const [, , [, bottom]] = view.outline([x, y, columns, rows]);
  // The outline of a row of hexagons leans, and the next row lies half a cell further left.
  const lean = view.tiling.shear * view.cellPx;
  return [topLeft[0] - lean * (rows > 1 ? 1.5 : 0.5), topLeft[1], topRight[0] - lean / 2, bottom];
}
