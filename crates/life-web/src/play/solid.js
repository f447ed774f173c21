// Draws a 3D pattern in a box, for the view of all the layers and for the gallery.

import * as drawing from "./drawing.js";

/** @typedef {import("./drawing.js").Surface} Surface */
/** @typedef {import("./drawing.js").CubeView} CubeView */
/** @typedef {import("./state.js").Cubes} Cubes */
/** @typedef {{ corner: number[], sides: number[] }} Box */

const AXES = [0, 1, 2];
/** More cubes than this are drawn as copies of one small image, in colours that tell them apart in a crowd. */
const MAX_POLYGON_CUBES = 500;
/** In a crowd a cube is this much of a cell wide, so that those behind it show. */
const CROWDED_CUBE_SIDE = 0.8;
/** How far the farthest cubes of a crowd are blended toward the background. */
const MAX_FOG = 0.7;
const FOG_LEVELS = 16;
/** The brightness of the faces that are perpendicular to x, y and z. */
const FACE_BRIGHTNESS = [0.62, 1, 0.82];
/** A larger cube of a crowd is drawn at this size, which bounds the time for a picture. */
const MAX_SPRITE_PX = 96;
const MIN_WALL_LINE_GAP_PX = 18;

/** @type {(surface: Surface, view: CubeView, box: Box) => void} The lines keep their place in space, so a moving box shows. */
function drawWallLines({ context, colours }, view, { corner, sides }) {
  const gap = 2 ** Math.max(Math.ceil(Math.log2(MIN_WALL_LINE_GAP_PX / view.cellPx)), 1);
  if (Math.max(...sides) / gap > 200) return;
  context.beginPath();
  for (const axis of AXES) {
    for (let at = Math.ceil(corner[axis] / gap) * gap - corner[axis]; at < sides[axis]; at += gap) {
      const farEdge = AXES.map(other => (other === axis ? at : view.towardViewer[other] > 0 ? 0 : sides[other]));
      for (const along of AXES.filter(other => other !== axis)) {
        const nearEdge = farEdge.map((position, other) => (other === along ? sides[other] - position : position));
        drawing.addPolygon(context, [view.project(farEdge), view.project(nearEdge)]);
      }
    }
  }
  context.strokeStyle = drawing.css(colours.gridLine);
  context.stroke();
}

const scratch = new OffscreenCanvas(1, 1);
const scratchContext = /** @type {any} */ (scratch.getContext("2d", { willReadFrequently: true }));

/** @type {(view: CubeView, scale: number) => number[][]} The pixels of one cube, each as `[right, down, axis of its face]`. */
function cubeSprite(view, scale) {
  const shrink = Math.min(MAX_SPRITE_PX / (view.cellPx * scale), 1) * CROWDED_CUBE_SIDE;
  const radius = Math.ceil(view.cellPx * scale * shrink);
  const [originX, originY] = view.project([0, 0, 0]);
  scratch.width = scratch.height = 2 * radius;
  scratchContext.globalCompositeOperation = "lighter";
  for (const axis of AXES) {
    const face = view.boxFace(AXES.map(() => -shrink / 2), AXES.map(() => shrink), axis, true);
    scratchContext.beginPath();
    drawing.addPolygon(scratchContext, face.map(([x, y]) => [(x - originX) * scale + radius, (y - originY) * scale + radius]));
    // Each face has a channel of its own, so the brightest channel of a pixel names its face.
    scratchContext.fillStyle = ["#f00", "#0f0", "#00f"][axis];
    scratchContext.fill();
  }
  const { data } = scratchContext.getImageData(0, 0, 2 * radius, 2 * radius);
  const sprite = [];
  for (let pixel = 0; pixel < 4 * radius * radius; pixel++) {
    const channels = data.subarray(4 * pixel, 4 * pixel + 3);
    if (data[4 * pixel + 3] < 128) continue;
    sprite.push([pixel % (2 * radius) - radius, Math.floor(pixel / (2 * radius)) - radius, channels.indexOf(Math.max(...channels))]);
  }
  return sprite.length > 0 ? sprite : [[0, 0, 1]];
}

/** @type {(colours: import("./drawing.js").Colours) => Uint32Array} Pixels, indexed by height, then fog, then face. */
function crowdColours({ ages = [], background }) {
  const pixels = ages.flatMap(colour => Array.from({ length: FOG_LEVELS }, (_, fog) => FACE_BRIGHTNESS.map(brightness => {
    return [...drawing.mix(colour.map(level => level * brightness), background, MAX_FOG * fog / FOG_LEVELS), 255];
  })));
  return new Uint32Array(new Uint8Array(pixels.flat(2)).buffer);
}

/** @type {(surface: Surface, view: CubeView, positions: Float32Array, offset: number[]) => void} Uses a depth buffer. */
function drawCrowd({ context, colours, width, height, pixelRatio }, view, positions, offset) {
  const scale = Math.min(pixelRatio, 2);
  const [columns, rows] = [width, height].map(side => Math.max(Math.round(side * scale), 1));
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const depths = new Float32Array(pixels.length).fill(Infinity);
  const sprite = Int32Array.from(cubeSprite(view, scale).flat());
  const table = crowdColours(colours);
  const heights = table.length / (FOG_LEVELS * AXES.length);
  const [right, down, away] = AXES.map(viewAxis => view.unitVectors.map(vector => vector[viewAxis]));
  const [fromMiddleX, fromMiddleY, fromMiddleZ] = AXES.map(axis => offset[axis] + 0.5 - view.sides[axis] / 2);
  const depthRange = AXES.reduce((sum, axis) => sum + Math.abs(away[axis]) * view.sides[axis], 0);
  for (let index = 0; index < positions.length; index += 3) {
    const [x, y, z] = [positions[index] + fromMiddleX, positions[index + 1] + fromMiddleY, positions[index + 2] + fromMiddleZ];
    const column = Math.round(scale * (view.centre[0] + view.cellPx * (right[0] * x + right[1] * y + right[2] * z)));
    const row = Math.round(scale * (view.centre[1] + view.cellPx * (down[0] * x + down[1] * y + down[2] * z)));
    if (Math.min(column, row, columns - column, rows - row) < -MAX_SPRITE_PX) continue;
    const depth = away[0] * x + away[1] * y + away[2] * z;
    const fog = Math.floor((depth / depthRange + 0.5) * FOG_LEVELS);
    const shade = (Math.floor((y / view.sides[1] + 0.5) * heights) * FOG_LEVELS + fog) * AXES.length;
    for (let entry = 0; entry < sprite.length; entry += 3) {
      const pixelColumn = column + sprite[entry];
      const pixel = (row + sprite[entry + 1]) * columns + pixelColumn;
      if (pixelColumn < 0 || pixelColumn >= columns || pixel < 0 || pixel >= depths.length || depths[pixel] <= depth) continue;
      depths[pixel] = depth;
      pixels[pixel] = table[shade + sprite[entry + 2]];
    }
  }
  Object.assign(scratch, { width: columns, height: rows });
  scratchContext.putImageData(image, 0, 0);
  context.drawImage(scratch, 0, 0, width, height);
}

/** @type {(surface: Surface, camera: import("./drawing.js").CubeCamera, box: Box, cubes: Cubes) => CubeView} */
export function drawSolid(surface, camera, box, { corner, positions }) {
  const view = new drawing.CubeView(box.sides, camera, surface);
  const offset = AXES.map(axis => corner[axis] - box.corner[axis]);
  const count = positions.length / AXES.length;
  drawWallLines(surface, view, box);
  drawing.drawFarWalls(surface, view);
  if (count > MAX_POLYGON_CUBES) {
    drawCrowd(surface, view, positions, offset);
  } else {
    const cells = Array.from({ length: count }, (_, cube) => AXES.map(axis => positions[3 * cube + axis] + offset[axis]));
    drawing.drawCubes(surface, view, cells);
  }
  return view;
}
