// Draws the dots that the session sends, for the grid and for the gallery.

import * as drawing from "./drawing.js";

/** @typedef {import("./drawing.js").Surface} Surface */
/** @typedef {import("./drawing.js").FlatView} FlatView */
/** @typedef {import("./state.js").Dots} Dots */

/** Smaller cells are drawn as the pixels of one image, which is far faster than drawing their shapes. */
const MIN_SHAPE_PX = 6;
/** How much of the live colour a dot with a single live cell gets. */
const MIN_DENSITY_STRENGTH = 0.35;
const MAX_DENSITY = 255;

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

/** @type {(colours: import("./drawing.js").Colours, areDensities: boolean) => Uint32Array} The pixel for each byte. */
function pixelTable(colours, areDensities) {
  const table = new Uint8Array(4 * (MAX_DENSITY + 1));
  // 0 stays transparent.
  for (let value = 1; value <= MAX_DENSITY; value++) {
    const strength = MIN_DENSITY_STRENGTH + (1 - MIN_DENSITY_STRENGTH) * Math.sqrt(value / MAX_DENSITY);
    const colour = areDensities ? drawing.mix(colours.background, colours.states[1], strength) : drawing.stateColour(colours, value);
    table.set([...colour, 255], 4 * value);
  }
  return new Uint32Array(table.buffer);
}

const dotImage = new OffscreenCanvas(1, 1);
let image = new ImageData(1, 1);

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

/** @type {(surface: Surface, view: FlatView, dots: Dots, hasGridLines: boolean) => void} */
export function drawDots(surface, view, dots, hasGridLines) {
  // Squares have the shape of pixels, and need care only where they must meet the grid lines.
  const needsShapes = view.isSquare ? hasGridLines : view.cellPx >= MIN_SHAPE_PX;
  if (needsShapes && dots.rect.level === 0) drawing.drawCells(surface, view, hasGridLines, visit => forEachRun(dots, visit));
  else drawAsImage(surface, view, dots);
}
