// ---- Cubes ----
// Grid coordinates are x, y and z in cells. View coordinates are right, down and away from the viewer.

/**
 * @typedef {object} CubeCamera
 * @property {Vector} angles The yaw and the pitch, in degrees.
 * @property {number} zoom 1 when the whole box fits.
 * @property {Vector} pan In pixels from the middle of the canvas.
 */

/**
 * The faces go from dark to bright, and the light is in view coordinates. A smaller cube than `minEdgedPx` has no edges.
 * @typedef {{ edge: Rgb, faces: Rgb[], lightDirection: Vector, ambientLight: number, minEdgedPx: number }} CubeStyle
 */

const AXES = [0, 1, 2];
const AWAY = 2; // The index of the depth in view coordinates.
const CUBE_MARGIN = 0.04; // The space on each side of the box at zoom 1, as a fraction of the canvas.
const MAX_FITTED_CUBE_PX = 64; // The largest cube at zoom 1.
const TRAIL_RADIUS = 0.12; // In cell sides.
const DRAG_PX_PER_DEGREE = 2;

/** @type {(camera: CubeCamera, offsetPx: Vector) => CubeCamera} Turns the box as a drag by `offsetPx` would. */
export function turnCamera(camera, [right, down]) {
  const [yaw, pitch] = camera.angles;
  return { ...camera, angles: [yaw - right / DRAG_PX_PER_DEGREE, pitch + down / DRAG_PX_PER_DEGREE] };
}

/** The orthographic projection of a box of cells onto a canvas. */
export class CubeView {
  /**
   * @param {Vector} sides The numbers of columns, rows and layers.
   * @param {CubeCamera} camera
   * @param {{ width: number, height: number }} size
   */
  constructor(sides, { angles, zoom, pan }, { width, height }) {
    const [yaw, pitch] = angles.map(degrees => degrees * Math.PI / 180);
    /** @type {(right: number, down: number, away: number) => Vector} */
    const tilt = (right, down, away) => [
      right,
      down * Math.cos(pitch) - away * Math.sin(pitch),
      down * Math.sin(pitch) + away * Math.cos(pitch),
    ];
    this.sides = sides;
    // The unit vectors of x, y and z, in view coordinates.
    this.unitVectors = [tilt(Math.cos(yaw), 0, -Math.sin(yaw)), tilt(0, 1, 0), tilt(Math.sin(yaw), 0, Math.cos(yaw))];
    // For each grid axis, the step (1 or -1) that moves toward the viewer.
    this.towardViewer = this.unitVectors.map(vector => (vector[AWAY] < 0 ? 1 : -1));
    // Fitting the diagonal of the box keeps the size the same at every angle.
    const fittedPx = Math.min(width, height) * (1 - 2 * CUBE_MARGIN) / Math.hypot(...sides);
    this.cellPx = Math.min(fittedPx, MAX_FITTED_CUBE_PX) * zoom;
    this.centre = [width / 2 + pan[0], height / 2 + pan[1]];
  }

  /** @type {(point: Vector) => Vector} Converts grid coordinates to pixels. */
  project(point) {
    return this.centre.map((centre, viewAxis) => {
      let offset = 0;
      for (const axis of AXES) offset += this.unitVectors[axis][viewAxis] * (point[axis] - this.sides[axis] / 2);
      return centre + this.cellPx * offset;
    });
  }

  /**
   * The corners, in pixels, of the near or far face of a box that is perpendicular to `axis`.
   * @type {(boxCorner: Vector, boxSides: Vector, axis: number, isNear: boolean) => Vector[]}
   */
  boxFace(boxCorner, boxSides, axis, isNear) {
    const isAtHighEnd = isNear === (this.towardViewer[axis] > 0);
    return [[0, 0], [1, 0], [1, 1], [0, 1]].map(([u, v]) => {
      const unitCorner = [0, 0, 0];
      unitCorner[axis] = isAtHighEnd ? 1 : 0;
      unitCorner[(axis + 1) % 3] = u;
      unitCorner[(axis + 2) % 3] = v;
      return this.project(AXES.map(index => boxCorner[index] + unitCorner[index] * boxSides[index]));
    });
  }

  /** @type {(axis: number, style: CubeStyle) => Rgb} The colour of the visible faces that are perpendicular to `axis`. */
  faceColour(axis, { faces, lightDirection, ambientLight }) {
    let facingLight = 0;
    for (const viewAxis of AXES) facingLight += lightDirection[viewAxis] * this.unitVectors[axis][viewAxis];
    const brightness = this.towardViewer[axis] * facingLight + ambientLight;
    return faces[clamp(Math.floor(brightness * faces.length), 0, faces.length - 1)];
  }
}

/** @type {(surface: Surface, view: CubeView) => void} Outlines the three far walls of the box. */
export function drawFarWalls({ context, colours }, view) {
  context.beginPath();
  for (const axis of AXES) addPolygon(context, view.boxFace([0, 0, 0], view.sides, axis, false));
  context.strokeStyle = css(colours.border);
  context.stroke();
}

/** @type {(surface: Surface, view: CubeView, cell: Vector, state: number) => void} */
function drawTrail({ context, colours }, view, cell, state) {
  const [x, y] = view.project(AXES.map(axis => cell[axis] + 0.5));
  context.beginPath();
  context.arc(x, y, TRAIL_RADIUS * view.cellPx, 0, 2 * Math.PI);
  context.fillStyle = css(stateColour(colours, state));
  context.fill();
}

/**
 * Draws, from far to near, each cube face that no adjacent cube covers. A cell is `[x, y, z]`. One with a fourth
 * number is not alive: it is the trail of a dead cell, and is drawn as a dot in the colour of that state.
 * @type {(surface: Surface, view: CubeView, cells: Vector[], allowsEdges?: boolean) => void}
 */
export function drawCubes(surface, view, cells, allowsEdges = true) {
  const { context, colours } = surface;
  /** @type {(axis: number, a: Vector, b: Vector) => number} */
  const compareOn = (axis, a, b) => (a[axis] - b[axis]) * view.towardViewer[axis];
  const farToNear = [...cells].sort((a, b) => compareOn(0, a, b) || compareOn(1, a, b) || compareOn(2, a, b));
  const occupied = new Set(cells.map(String));
  const hasEdges = allowsEdges && view.cellPx >= colours.cubes.minEdgedPx;
  const faceColours = AXES.map(axis => css(view.faceColour(axis, colours.cubes)));
  context.strokeStyle = css(colours.cubes.edge);
  for (const cell of farToNear) {
    if (cell.length > AXES.length) {
      drawTrail(surface, view, cell, cell[AXES.length]);
      continue;
    }
    for (const axis of AXES) {
      const neighbourInFront = [...cell];
      neighbourInFront[axis] += view.towardViewer[axis];
      if (occupied.has(String(neighbourInFront))) continue;
      context.beginPath();
      addPolygon(context, view.boxFace(cell, [1, 1, 1], axis, true));
      context.fillStyle = faceColours[axis];
      // Without edge lines, a line in the colour of the face hides the seams.
      if (!hasEdges) context.strokeStyle = faceColours[axis];
      context.fill();
      context.stroke();
    }
  }
}

