// ---- Flat tilings ----
// A position on the *plane* is measured in cell sides from the cell in column 0 of row 0.

/**
 * @typedef {object} Tiling
 * @property {Vector} step The distance between adjacent columns, and between adjacent rows.
 * @property {number} shear How far each row lies to the left of the row above.
 * @property {Vector} cellSpan The width and height of a box that holds any one cell.
 * @property {Vector[][]} shapes The corners of a cell, indexed by column % 2 + 2 * (row % 2).
 */

/** @typedef {{ centre: Vector, cellPx: number }} FlatCamera The position on the plane in the middle of the canvas. */
/** @typedef {number[]} CellRect The left column, the top row, the width and the height of a rectangle of cells. */
/** @typedef {(x: number, y: number, length: number, state: number) => void} RunVisitor */

export const MIN_SHAPED_CELL_PX = 4; // A smaller cell is drawn as a plain rectangle, without grid lines.
export const DEFAULT_GRID_MIN_CELL_PX = 8; // By default, a smaller cell has no grid lines.
const SEAM_PX = 0.6; // Without grid lines, a polygon is drawn this much wider, so that no seams show.
const GRID_GAP_PX = 1.2; // With grid lines, it is drawn this much narrower.
const HEAVY_LINE_CELLS = 10; // On squares, the grid line of every such column and row is darker.
const OFFSCREEN_CELLS = 2; // Cells this far outside the canvas are drawn too, as a polygon can reach into it.

/** @type {(tiling: Tiling, x: number, y: number) => Vector} */
export const planePosition = ({ step, shear }, x, y) => [x * step[0] - y * shear, y * step[1]];

/** @type {(tiling: Tiling, rect: CellRect) => number[]} The left, top, width and height of some cells on the plane. */
export function planeBox(tiling, [x, y, columns, rows]) {
  const { step, shear, cellSpan } = tiling;
  const [left] = planePosition(tiling, x, y + rows - 1);
  return [left, y * step[1], (columns - 1) * step[0] + (rows - 1) * shear + cellSpan[0], (rows - 1) * step[1] + cellSpan[1]];
}

/**
 * The camera that shows all of `rect` in `size` pixels.
 * @type {(tiling: Tiling, rect: CellRect, size: Vector, maxCellPx: number) => FlatCamera}
 */
export function fitCamera(tiling, rect, [width, height], maxCellPx) {
  const [left, top, ...span] = planeBox(tiling, rect);
  const cellPx = Math.min(Math.max(width, 1) / span[0], Math.max(height, 1) / span[1], maxCellPx);
  return { centre: [left + span[0] / 2, top + span[1] / 2], cellPx };
}

/**
 * Changes the cell size, keeping `anchor` (in pixels from the middle of the canvas) in place.
 * @type {(camera: FlatCamera, cellPx: number, anchor?: Vector) => FlatCamera}
 */
export function zoomCamera(camera, cellPx, anchor = [0, 0]) {
  const centre = camera.centre.map((centre, axis) => centre + anchor[axis] * (1 / camera.cellPx - 1 / cellPx));
  return { centre, cellPx };
}

/** @type {(camera: FlatCamera, offsetPx: Vector) => FlatCamera} */
export function panCamera({ centre, cellPx }, offsetPx) {
  return { centre: centre.map((position, axis) => position - offsetPx[axis] / cellPx), cellPx };
}

/** @type {(polygon: Vector[], point: Vector) => boolean} The polygon must be convex, with its corners clockwise. */
function containsPoint(polygon, [x, y]) {
  return polygon.every(([fromX, fromY], index) => {
    const [toX, toY] = polygon[(index + 1) % polygon.length];
    return (toX - fromX) * (y - fromY) >= (toY - fromY) * (x - fromX);
  });
}

/** Converts between cells and pixels, for one camera and one size of canvas. */
export class FlatView {
  /**
   * @param {Tiling} tiling
   * @param {FlatCamera} camera
   * @param {{ width: number, height: number }} size
   */
  constructor(tiling, { centre, cellPx }, { width, height }) {
    this.tiling = tiling;
    this.centre = centre;
    this.cellPx = cellPx;
    this.width = width;
    this.height = height;
    this.isSquare = tiling.shapes[0].length === 4;
  }

  /** @type {(x: number, y: number) => Vector} The pixel from which the shape of a cell is measured. */
  pixel(x, y) {
    const [planeX, planeY] = planePosition(this.tiling, x, y);
    return [
      this.width / 2 + (planeX - this.centre[0]) * this.cellPx,
      this.height / 2 + (planeY - this.centre[1]) * this.cellPx,
    ];
  }

  /** @type {(pixel: Vector) => Vector} The inverse of `pixel`, without rounding. */
  coordinates([pixelX, pixelY]) {
    const { step, shear } = this.tiling;
    const y = (this.centre[1] + (pixelY - this.height / 2) / this.cellPx) / step[1];
    return [(this.centre[0] + (pixelX - this.width / 2) / this.cellPx + y * shear) / step[0], y];
  }

  /** @type {(x: number, y: number, insetPx?: number) => Vector[]} The corners of a cell, in pixels. */
  polygon(x, y, insetPx = 0) {
    const shape = this.tiling.shapes[Math.abs(x % 2) + 2 * Math.abs(y % 2)];
    // The edges of a triangle are about half as far from its centre, so it must shrink twice as much.
    const factor = 1 - (insetPx / this.cellPx) * (shape.length === 3 ? 2 : 1);
    const middle = [0, 1].map(axis => shape.reduce((sum, corner) => sum + corner[axis], 0) / shape.length);
    const [left, top] = this.pixel(x, y);
    return shape.map(corner => [
      left + (middle[0] + (corner[0] - middle[0]) * factor) * this.cellPx,
      top + (middle[1] + (corner[1] - middle[1]) * factor) * this.cellPx,
    ]);
  }

  /** @type {(pixel: Vector) => Vector} The cell whose shape holds a pixel. */
  cellAt(pixel) {
    const [column, row] = this.coordinates(pixel).map(Math.floor);
    for (const down of this.isSquare ? [] : [0, -1, 1]) {
      for (const right of [0, -1, 1, -2]) {
        if (containsPoint(this.polygon(column + right, row + down), pixel)) return [column + right, row + down];
      }
    }
    return [column, row];
  }

  /** @type {() => CellRect} The rectangle that holds every cell on the canvas. */
  visibleCells() {
    const [left, top] = this.coordinates([0, 0]).map(value => Math.floor(value) - OFFSCREEN_CELLS);
    const [right, bottom] = this.coordinates([this.width, this.height]).map(value => Math.ceil(value) + OFFSCREEN_CELLS);
    return [left, top, right - left, bottom - top];
  }

  /** @type {(rect: CellRect) => Vector[]} A parallelogram around a rectangle of cells, in pixels. */
  outline([x, y, columns, rows]) {
    const { step, shear, cellSpan } = this.tiling;
    const [right, down] = [0, 1].map(axis => (cellSpan[axis] - step[axis]) / 2);
    return [[x, y], [x + columns, y], [x + columns, y + rows], [x, y + rows]].map(([column, row]) => {
      const [pixelX, pixelY] = this.pixel(column, row);
      // The top of a row is half a row above its middle, which matters if rows are sheared.
      return [pixelX + (right + shear / 2) * this.cellPx, pixelY + down * this.cellPx];
    });
  }
}

/** @type {(a: CellRect, b: CellRect) => CellRect} */
export function intersection(a, b) {
  const [left, top] = [0, 1].map(axis => Math.max(a[axis], b[axis]));
  const [right, bottom] = [0, 1].map(axis => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]));
  return [left, top, Math.max(right - left, 0), Math.max(bottom - top, 0)];
}

/**
 * The box of a run of cells as `[left, top, width, height]`, on whole pixels of the screen so that it is sharp.
 * @type {(surface: Surface, view: FlatView, x: number, y: number, length: number) => number[]}
 */
function runBox({ pixelRatio }, view, x, y, length) {
  const snap = (/** @type {number} */ position) => Math.round(position * pixelRatio) / pixelRatio;
  const [left, top] = view.pixel(x, y).map(snap);
  const right = snap(view.pixel(x + length, y)[0]);
  const bottom = snap(view.pixel(x, y + 1)[1]);
  return [left, top, Math.max(right - left, 1 / pixelRatio), Math.max(bottom - top, 1 / pixelRatio)];
}

/**
 * Draws the runs of live cells that `forEachRun` passes to its argument.
 * @type {(surface: Surface, view: FlatView, hasGridLines: boolean, forEachRun: (visit: RunVisitor) => void) => void}
 */
export function drawCells(surface, view, hasGridLines, forEachRun) {
  const { context, colours } = surface;
  const visible = view.visibleCells();
  const hasPolygons = !view.isSquare && view.cellPx >= MIN_SHAPED_CELL_PX;
  let lastState = 0;
  forEachRun((runX, y, runLength, state) => {
    const [x, , length, rows] = intersection([runX, y, runLength, 1], visible);
    if (length === 0 || rows === 0) return;
    if (state !== lastState) context.fillStyle = css(stateColour(colours, state));
    lastState = state;
    if (!hasPolygons) {
      const [left, top, width, height] = runBox(surface, view, x, y, length);
      context.fillRect(left, top, width, height);
      return;
    }
    context.beginPath();
    // The loop counts from 0 because adding 1 to a column above 2^53 would not change it.
    for (let offset = 0; offset < length; offset++) {
      addPolygon(context, view.polygon(x + offset, y, hasGridLines ? GRID_GAP_PX : -SEAM_PX));
    }
    context.fill();
  });
}

/** @type {(surface: Surface, view: FlatView, rect: CellRect) => void} */
function drawSquareGrid(surface, view, [x, y, columns, rows]) {
  const { context, colours, pixelRatio } = surface;
  const linePx = Math.max(Math.floor(pixelRatio), 1) / pixelRatio;
  const [left, top, width] = runBox(surface, view, x, y, columns);
  const [, bottom] = runBox(surface, view, x, y + rows, 1);
  for (const isHeavy of [false, true]) {
    context.fillStyle = css(isHeavy ? colours.border : colours.gridLine);
    const isDue = (/** @type {number} */ coordinate) => (coordinate % HEAVY_LINE_CELLS === 0) === isHeavy;
    for (let column = 0; column <= columns; column++) {
      if (isDue(x + column)) context.fillRect(runBox(surface, view, x + column, y, 1)[0], top, linePx, bottom - top);
    }
    for (let row = 0; row <= rows; row++) {
      if (isDue(y + row)) context.fillRect(left, runBox(surface, view, x, y + row, 1)[1], width, linePx);
    }
  }
}

/** @type {(surface: Surface, view: FlatView, rect: CellRect) => void} */
function drawPolygonGrid({ context }, view, [x, y, columns, rows]) {
  for (let row = 0; row < rows; row++) {
    context.beginPath();
    for (let column = 0; column < columns; column++) addPolygon(context, view.polygon(x + column, y + row));
    context.stroke();
  }
}

/** @type {WeakMap<CanvasRenderingContext2D, { key: string, image: HTMLCanvasElement }>} */
const gridImages = new WeakMap();

/**
 * Draws the grid lines of the cells in `rect` over the cells. Outlining every polygon takes far longer than filling
 * the live ones, so the lines are kept as an image until the view changes.
 * @type {(surface: Surface, view: FlatView, rect: CellRect) => void}
 */
export function drawGridLines(surface, view, rect) {
  const cells = intersection(rect, view.visibleCells());
  if (cells[2] === 0 || cells[3] === 0) return;
  const { context, colours, width, height, pixelRatio } = surface;
  if (view.isSquare) {
    drawSquareGrid(surface, view, cells);
    return;
  }
  const key = JSON.stringify([view, cells, colours.gridLine, pixelRatio]);
  let cached = gridImages.get(context);
  if (cached?.key !== key) {
    cached = { key, image: cached?.image ?? document.createElement("canvas") };
    const lines = beginDrawing(cached.image, colours, [width, height]);
    lines.context.clearRect(0, 0, width + 1, height + 1);
    lines.context.strokeStyle = css(colours.gridLine);
    drawPolygonGrid(lines, view, cells);
    gridImages.set(context, cached);
  }
  context.drawImage(cached.image, 0, 0, cached.image.width / pixelRatio, cached.image.height / pixelRatio);
}

/**
 * Outlines a rectangle of cells, and leaves the outline as the current path.
 * @type {(surface: Surface, view: FlatView, rect: CellRect, colour: Rgb, lineWidth?: number) => void}
 */
export function drawOutline({ context }, view, rect, colour, lineWidth = 1) {
  const shown = intersection(rect, view.visibleCells());
  context.beginPath();
  if (shown[2] === 0 || shown[3] === 0) return;
  addPolygon(context, view.outline(shown));
  Object.assign(context, { strokeStyle: css(colour), lineWidth });
  context.stroke();
  context.lineWidth = 1;
}

