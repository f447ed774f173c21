// Draws the grid, and in 3D the cubes beside it.

import * as drawing from "./drawing.js";
import { board, flatView, gridRect } from "./camera.js";
import { byId } from "./dom.js";
import { is3d, isLine, overlay, session, settings } from "./state.js";

/** @typedef {import("./drawing.js").Surface} Surface */
/** @typedef {import("./drawing.js").FlatView} FlatView */
/** @typedef {import("./drawing.js").Colours} Colours */
/** @typedef {import("./state.js").Dots} Dots */

/** Smaller cells are drawn as the pixels of one image, which is far faster than drawing their shapes. */
const MIN_SHAPE_PX = 6;
const SELECTION_OPACITY = 0.15;
/** How much of the live colour a cell of an adjacent layer gets, and a dot with a single live cell. */
const ADJACENT_LAYER_STRENGTH = 0.14;
const MIN_DENSITY_STRENGTH = 0.35;
const MAX_DENSITY = 255;

/** @type {(from: number[], to: number[], share: number) => number[]} */
const mix = (from, to, share) => from.map((level, channel) => Math.round(level + (to[channel] - level) * share));

/** @type {() => Colours} */
export function colours() {
  const own = session.rule.colours[drawing.darkScheme.matches ? "dark" : "light"];
  if (!is3d()) return own;
  const [dead, live] = own.states;
  return { ...own, states: [dead, live, mix(own.background, live, ADJACENT_LAYER_STRENGTH)] };
}

/** @type {(cell: number[]) => number} The state of a cell, or 0 if the view is too far out to tell. */
export function stateAt([x, y]) {
  if (!session.dots || session.dots.rect.level > 0) return 0;
  const { rect: { left, top, width }, bytes } = session.dots;
  const state = x >= left && x < left + width ? bytes[(y - top) * width + x - left] ?? 0 : 0;
  return is3d() && state > 1 ? 0 : state;
}

/** @type {(dots: Dots, visit: import("./drawing.js").RunVisitor) => void} */
function forEachRun({ rect: { left, top, width, height }, bytes }, visit) {
  for (let row = 0; row < height; row++) {
    const states = bytes.subarray(row * width, (row + 1) * width);
    for (let start = 0, end = 1; start < width; start = end++) {
      while (states[end] === states[start]) end++;
      if (states[start] > 0) visit(left + start, top + row, end - start, states[start]);
    }
  }
}

/** @type {(palette: Colours, areDensities: boolean) => Uint32Array} The pixel for each byte. 0 is transparent. */
function pixelTable(palette, areDensities) {
  const table = new Uint8Array(4 * (MAX_DENSITY + 1));
  for (let value = 1; value <= MAX_DENSITY; value++) {
    const strength = MIN_DENSITY_STRENGTH + (1 - MIN_DENSITY_STRENGTH) * Math.sqrt(value / MAX_DENSITY);
    const colour = areDensities ? mix(palette.background, palette.states[1], strength) : drawing.stateColour(palette, value);
    table.set([...colour, 255], 4 * value);
  }
  return new Uint32Array(table.buffer);
}

const dotImage = new OffscreenCanvas(1, 1);
let image = new ImageData(1, 1);

// An opaque canvas need not be blended with the page behind it.
board.getContext("2d", { alpha: false });

/** @type {(surface: Surface, view: FlatView, dots: Dots) => void} */
function drawAsImage({ context, colours }, view, { rect, bytes, areDensities }) {
  if (image.width !== rect.width || image.height !== rect.height) image = new ImageData(rect.width, rect.height);
  const pixels = new Uint32Array(image.data.buffer);
  const table = pixelTable(colours, areDensities);
  for (let index = 0; index < bytes.length; index++) pixels[index] = table[bytes[index]];
  if (dotImage.width !== rect.width) dotImage.width = rect.width;
  if (dotImage.height !== rect.height) dotImage.height = rect.height;
  dotImage.getContext("2d")?.putImageData(image, 0, 0);

  const side = 2 ** rect.level;
  const dotPx = view.cellPx * side;
  const { step, shear } = view.tiling;
  const [left, top] = view.outline([rect.left * side, rect.top * side, side, side])[0];
  context.save();
  context.imageSmoothingEnabled = false;
  context.transform(step[0] * dotPx, 0, -shear * dotPx, step[1] * dotPx, left, top);
  context.drawImage(dotImage, 0, 0);
  context.restore();
}

/** @type {(surface: Surface, view: FlatView) => void} */
function drawSelectionAndCursor(surface, view) {
  const { context, colours } = surface;
  const selection = overlay.draftSelection ?? session.status.selection;
  if (selection) {
    drawing.drawOutline(surface, view, selection, colours.accent, 2);
    context.fillStyle = drawing.css(colours.accent, SELECTION_OPACITY);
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
  const surface = drawing.beginDrawing(board, colours());
  const view = flatView();
  const hasGridLines = view.cellPx >= drawing.DEFAULT_GRID_MIN_CELL_PX;
  const { dots } = session;
  if (dots && (view.cellPx < MIN_SHAPE_PX || dots.rect.level > 0)) drawAsImage(surface, view, dots);
  else if (dots) drawing.drawCells(surface, view, hasGridLines, visit => forEachRun(dots, visit));
  const grid = gridRect();
  if (hasGridLines) drawing.drawGridLines(surface, view, grid ?? view.visibleCells());
  if (grid) drawing.drawOutline(surface, view, grid, surface.colours.border, isLine() ? 1 : 2);
  drawSelectionAndCursor(surface, view);
}

/** Draws all the layers, with a frame around the one that is being edited. */
function drawAllLayers() {
  const { corner, sides, scale, positions } = session.cubes;
  const surface = drawing.beginDrawing(byId("cubes"), colours());
  const box = sides.map((/** @type {number} */ side) => Math.ceil(side / scale));
  const view = new drawing.CubeView(box, settings.cubeCamera, surface);
  drawing.drawFarWalls(surface, view);
  drawing.drawCubes(surface, view, positions);
  const depth = (settings.layer - corner[2] + 0.5) / scale;
  surface.context.beginPath();
  drawing.addPolygon(surface.context, view.boxFace([0, 0, depth], [box[0], box[1], 0], 2, true));
  surface.context.strokeStyle = drawing.css(surface.colours.accent);
  surface.context.stroke();
}

export function draw() {
  if (!session.status) return;
  drawBoard();
  if (is3d() && session.cubes) drawAllLayers();
}
