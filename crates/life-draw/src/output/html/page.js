// The player. Two constants are defined before this script.
//
// `frames` holds `[caption, cells]` for each frame; `forEachRun` decodes the cells.
//
// `settings` has these keys. Lengths are in cell sides.
//   sides          the numbers of columns, rows and layers
//   span           the width and height of the whole drawing
//   step           the distance between adjacent columns, and between adjacent rows
//   shear          how far each row lies to the left of the row above
//   shapes         the corners of a cell, indexed by column % 2 + 2 * (row % 2); null for squares and cubes
//   angles         the yaw and pitch of a 3D pattern in degrees; null for other patterns
//   isDiagram      whether each frame is one row of a space-time diagram
//   isBounded      whether the drawing is the whole of a bounded grid
//   gridLines      true, false, or null to decide by the size of a cell
//   frameRate      frames per second
//   loops          how many times to play; 0 repeats forever
//   stateColours   the CSS colour of each state
//   cubeShades     the CSS colours of a cube, from its edges to its brightest face

const byId = id => document.getElementById(id);
const cssColour = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

const canvas = byId("board");
const context = canvas.getContext("2d");
const [columns, rows, layers] = settings.sides;
const lastFrame = frames.length - 1;

// `zoom` is 1 when the whole drawing fits, `pan` is in pixels from the centre, and `angles` is as in `settings`.
const camera = {};
let currentFrame = 0;
let playTimer = null;
let completedPlays = 0;

// ---- Decoding frames ----

// A frame is a list of base-32 numbers, lowest digit first. A digit of 32 or more means that another follows.
// The low two bits of a number are an opcode, and the rest is its operand.
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const BASE = 32;
const OPCODE_COUNT = 4;
const OPCODE = { run: 0, nextRow: 1, nextLayer: 2, setState: 3 };

/** Calls `each(x, y, z, length, state)` for every horizontal run of live cells in a frame. */
function forEachRun(frame, each) {
  const text = frames[frame][1];
  let position = 0;
  function readNumber() {
    let value = 0;
    for (let placeValue = 1; ; placeValue *= BASE) {
      const digit = DIGITS.indexOf(text[position++]);
      value += (digit % BASE) * placeValue;
      if (digit < BASE) return value;
    }
  }

  let x = 0;
  let y = 0;
  let z = 0;
  let state = 1;
  while (position < text.length) {
    // The opcode is read from the first digit, because a number above 2^53 loses its low bits.
    const opcode = DIGITS.indexOf(text[position]) % OPCODE_COUNT;
    const operand = Math.floor(readNumber() / OPCODE_COUNT);
    switch (opcode) {
      case OPCODE.run: {
        const length = readNumber();
        each(x + operand, y, z, length, state);
        x += operand + length;
        break;
      }
      case OPCODE.nextRow:
        x = 0;
        y += operand;
        break;
      case OPCODE.nextLayer:
        x = 0;
        y = 0;
        z += operand;
        break;
      case OPCODE.setState:
        state = operand;
        break;
    }
  }
}

// ---- Drawing 1D and 2D patterns ----

const MARGIN_PX = 12; // The space on each side of the drawing at zoom 1.
const MAX_FITTED_CELL_PX = 48; // The largest cell at zoom 1.
const MIN_SHAPED_CELL_PX = 3; // A smaller cell is drawn as a plain rectangle, without grid lines.
const DEFAULT_GRID_MIN_CELL_PX = 8; // By default, a smaller cell has no grid lines.
const GRID_GAP_PX = 1.5; // With grid lines, a polygon is drawn this much narrower than its cell.
const OVERLAP_PX = 0.6; // Without grid lines, a polygon is drawn this much wider, so that no seams show.
const OFFSCREEN_CELLS = 2; // Cells this far outside the canvas are drawn too, as a polygon can reach into it.

function addPolygon(corners) {
  context.moveTo(...corners[0]);
  for (const corner of corners.slice(1)) context.lineTo(...corner);
  context.closePath();
}

/** Works out where the cells lie on a canvas of the given size. `pixelX` and `pixelY` take a column and a row. */
function flatLayout(width, height) {
  const { span, step, shear, gridLines } = settings;
  const fittedPx = Math.min((width - 2 * MARGIN_PX) / span[0], (height - 2 * MARGIN_PX) / span[1], MAX_FITTED_CELL_PX);
  const cellPx = fittedPx * camera.zoom;
  const left = (width - span[0] * cellPx) / 2 + camera.pan[0];
  const top = (height - span[1] * cellPx) / 2 + camera.pan[1];
  return {
    width,
    height,
    cellPx,
    columnPx: step[0] * cellPx,
    rowPx: step[1] * cellPx,
    hasGridLines: gridLines === null ? cellPx >= DEFAULT_GRID_MIN_CELL_PX : gridLines && cellPx >= MIN_SHAPED_CELL_PX,
    pixelX: (x, y) => left + (x * step[0] + (rows - 1 - y) * shear) * cellPx,
    pixelY: y => top + y * step[1] * cellPx,
  };
}

/** The rectangle `[left, top, width, height]`, in whole pixels, of columns `start` to `end - 1` of row `y`. */
function pixelRect(layout, start, end, y) {
  const left = Math.round(layout.pixelX(start, y));
  const top = Math.round(layout.pixelY(y));
  return [left, top, Math.round(layout.pixelX(end, y)) - left, Math.round(layout.pixelY(y + 1)) - top];
}

/** Adds one cell to the current path, leaving a gap around it if there are grid lines. */
function addCell(layout, x, y) {
  if (!settings.shapes) {
    const [left, top, width, height] = pixelRect(layout, x, x + 1, y);
    context.rect(left, top, width - 1, height - 1);
    return;
  }
  const shape = settings.shapes[(x % 2) + 2 * (y % 2)];
  const gapPx = layout.hasGridLines ? GRID_GAP_PX : -OVERLAP_PX;
  // The edges of a triangle are about half as far from its centre, so it must shrink twice as much.
  const factor = 1 - (gapPx / layout.cellPx) * (shape.length === 3 ? 2 : 1);
  const centre = [0, 1].map(axis => shape.reduce((sum, corner) => sum + corner[axis], 0) / shape.length);
  const offsetPx = (corner, axis) => (centre[axis] + (corner[axis] - centre[axis]) * factor) * layout.cellPx;
  addPolygon(shape.map(corner => [layout.pixelX(x, y) + offsetPx(corner, 0), layout.pixelY(y) + offsetPx(corner, 1)]));
}

/** Fills the part of a run of cells that is on the canvas. */
function fillRun(layout, x, y, length, colour) {
  if (layout.pixelY(y + 2) < 0 || layout.pixelY(y - 1) > layout.height) return;
  const firstVisible = Math.floor(-layout.pixelX(0, y) / layout.columnPx) - OFFSCREEN_CELLS;
  const visibleColumns = layout.width / layout.columnPx + 2 * OFFSCREEN_CELLS;
  const start = Math.max(x, firstVisible);
  const end = Math.min(x + length, firstVisible + visibleColumns);
  if (start >= end) return;

  context.fillStyle = colour;
  if (layout.cellPx < MIN_SHAPED_CELL_PX || (!settings.shapes && !layout.hasGridLines)) {
    const [left, top, width, height] = pixelRect(layout, start, end, y);
    context.fillRect(left, top, Math.max(width, 1), Math.max(height, 1));
    return;
  }
  context.beginPath();
  // The loop counts from 0 because adding 1 to a column above 2^53 would not change it.
  for (let offset = 0; offset < end - start; offset++) addCell(layout, start + offset, y);
  context.fill();
}

/** Fills every visible cell as dead. The gaps between the cells are the grid lines. */
function drawGrid(layout) {
  const firstRow = Math.max(0, Math.floor(-layout.pixelY(0) / layout.rowPx) - OFFSCREEN_CELLS);
  const visibleRows = layout.height / layout.rowPx + 2 * OFFSCREEN_CELLS;
  const colour = cssColour("dead-cell");
  for (let offset = 0; firstRow + offset < rows && offset < visibleRows; offset++) {
    fillRun(layout, 0, firstRow + offset, columns, colour);
  }
}

/** Outlines a bounded grid. The top of a row is half a row above its middle, which matters if rows are sheared. */
function drawGridBorder(layout) {
  const corners = [[0, 0], [columns, 0], [columns, rows], [0, rows]];
  context.beginPath();
  addPolygon(corners.map(([x, y]) => [layout.pixelX(x, y - 0.5), layout.pixelY(y)]));
  context.strokeStyle = cssColour("border");
  context.stroke();
}

function drawFlat(width, height) {
  const layout = flatLayout(width, height);
  if (layout.hasGridLines) drawGrid(layout);
  else if (settings.isBounded) drawGridBorder(layout);

  const { stateColours } = settings;
  const firstFrame = settings.isDiagram ? 0 : currentFrame;
  for (let frame = firstFrame; frame <= currentFrame; frame++) {
    forEachRun(frame, (x, y, z, length, state) => {
      fillRun(layout, x, y, length, stateColours[Math.min(state, stateColours.length - 1)]);
    });
  }
}

// ---- Drawing 3D patterns ----
// Grid coordinates are x, y and z in cells. View coordinates are right, down and away from the viewer.

const AXES = [0, 1, 2];
const AWAY = 2; // The index of the depth in view coordinates.
const MAX_FITTED_CUBE_PX = 64; // The largest cube at zoom 1.
const MIN_EDGED_CUBE_PX = 6; // A smaller cube has no edge lines.
const LIGHT_DIRECTION = [-0.35, -0.8, -0.5]; // In view coordinates.
const AMBIENT_LIGHT = 0.1; // Added to the brightness of every face, on a scale of 0 to 1.
const MAX_BRIGHTNESS = 0.999; // Just below 1, so that the brightest face rounds down to the last shade.
const EDGE_SHADE = 0;
const DARKEST_FACE_SHADE = 2;

/** Works out the orthographic projection for a canvas of the given size. */
function cubeLayout(width, height) {
  const [yaw, pitch] = camera.angles.map(degrees => degrees * Math.PI / 180);
  const tilt = (right, down, away) => [
    right,
    down * Math.cos(pitch) - away * Math.sin(pitch),
    down * Math.sin(pitch) + away * Math.cos(pitch),
  ];
  // The unit vectors of x, y and z, in view coordinates.
  const unitVectors = [tilt(Math.cos(yaw), 0, -Math.sin(yaw)), tilt(0, 1, 0), tilt(Math.sin(yaw), 0, Math.cos(yaw))];
  // Fitting the diagonal of the grid keeps the size the same at every angle.
  const fittedPx = (Math.min(width, height) - 2 * MARGIN_PX) / Math.hypot(columns, rows, layers);
  return {
    unitVectors,
    // For each grid axis, the step (1 or -1) that moves toward the viewer.
    towardViewer: unitVectors.map(vector => (vector[AWAY] < 0 ? 1 : -1)),
    cellPx: Math.min(fittedPx, MAX_FITTED_CUBE_PX) * camera.zoom,
    centre: [width / 2 + camera.pan[0], height / 2 + camera.pan[1]],
  };
}

/** Converts a point in grid coordinates to pixels. */
function project(layout, point) {
  return layout.centre.map((centre, viewAxis) => {
    let offset = 0;
    for (const axis of AXES) offset += layout.unitVectors[axis][viewAxis] * (point[axis] - settings.sides[axis] / 2);
    return centre + layout.cellPx * offset;
  });
}

/** The corners, in pixels, of the near or far face of a box that is perpendicular to `axis`. */
function boxFace(layout, boxCorner, boxSides, axis, isNear) {
  const isAtHighEnd = isNear === (layout.towardViewer[axis] > 0);
  return [[0, 0], [1, 0], [1, 1], [0, 1]].map(([u, v]) => {
    const unitCorner = [];
    unitCorner[axis] = isAtHighEnd ? 1 : 0;
    unitCorner[(axis + 1) % 3] = u;
    unitCorner[(axis + 2) % 3] = v;
    return project(layout, AXES.map(index => boxCorner[index] + unitCorner[index] * boxSides[index]));
  });
}

/** The colour of the visible faces that are perpendicular to `axis`. */
function faceColour(layout, axis) {
  let facingLight = 0;
  for (const viewAxis of AXES) facingLight += LIGHT_DIRECTION[viewAxis] * layout.unitVectors[axis][viewAxis];
  const brightness = clamp(layout.towardViewer[axis] * facingLight + AMBIENT_LIGHT, 0, MAX_BRIGHTNESS);
  const { cubeShades } = settings;
  return cubeShades[DARKEST_FACE_SHADE + Math.floor(brightness * (cubeShades.length - DARKEST_FACE_SHADE))];
}

/** The live cells of the current frame, sorted so that each comes after the cells that it can hide. */
function cellsFarToNear(layout) {
  const cells = [];
  forEachRun(currentFrame, (x, y, z, length) => {
    for (let offset = 0; offset < length; offset++) cells.push([x + offset, y, z]);
  });
  const compareOn = (axis, a, b) => (a[axis] - b[axis]) * layout.towardViewer[axis];
  return cells.sort((a, b) => compareOn(0, a, b) || compareOn(1, a, b) || compareOn(2, a, b));
}

/** Outlines the three far walls of the grid, and then draws each cube face that no adjacent cube covers. */
function drawCubes(width, height) {
  const layout = cubeLayout(width, height);
  context.beginPath();
  for (const axis of AXES) addPolygon(boxFace(layout, [0, 0, 0], settings.sides, axis, false));
  context.strokeStyle = cssColour("border");
  context.stroke();

  const cells = cellsFarToNear(layout);
  const occupied = new Set(cells.map(String));
  const faceColours = AXES.map(axis => faceColour(layout, axis));
  const hasEdges = layout.cellPx >= MIN_EDGED_CUBE_PX && settings.gridLines !== false;
  context.lineJoin = "round";
  for (const cell of cells) {
    for (const axis of AXES) {
      const neighbourInFront = [...cell];
      neighbourInFront[axis] += layout.towardViewer[axis];
      if (occupied.has(String(neighbourInFront))) continue;
      context.beginPath();
      addPolygon(boxFace(layout, cell, [1, 1, 1], axis, true));
      context.fillStyle = faceColours[axis];
      context.strokeStyle = hasEdges ? settings.cubeShades[EDGE_SHADE] : faceColours[axis];
      context.fill();
      context.stroke();
    }
  }
}

// ---- Playback and camera ----

const SCREEN_REFRESH_HZ = 60; // A typical screen. At a higher frame rate, frames are skipped.
const MIN_ZOOM = 1 / 16;
const MAX_ZOOM_PER_CELL = 64; // The greatest zoom is this number times the longer side of the grid.

function draw() {
  const pixelRatio = window.devicePixelRatio;
  const width = canvas.clientWidth;
  const height = canvas.clientHeight;
  // Setting the size also clears the canvas.
  canvas.width = width * pixelRatio;
  canvas.height = height * pixelRatio;
  context.scale(pixelRatio, pixelRatio);
  if (settings.angles) drawCubes(width, height);
  else drawFlat(width, height);
  byId("slider").value = currentFrame;
  byId("caption").textContent = frames[currentFrame][0];
}

function showFrame(frame) {
  currentFrame = clamp(frame, 0, lastFrame);
  draw();
}

function pause() {
  clearInterval(playTimer);
  playTimer = null;
  byId("play").textContent = "Play";
}

function pauseAt(frame) {
  pause();
  showFrame(frame);
}

function play() {
  pause();
  if (frames.length < 2) return;
  const frameRate = settings.frameRate * byId("speed").value;
  const framesPerTick = Math.ceil(frameRate / SCREEN_REFRESH_HZ);
  byId("play").textContent = "Pause";
  playTimer = setInterval(() => {
    showFrame(currentFrame === lastFrame ? 0 : currentFrame + framesPerTick);
    if (currentFrame === lastFrame && settings.loops > 0) {
      completedPlays++;
      if (completedPlays >= settings.loops) pause();
    }
  }, 1000 * framesPerTick / frameRate);
}

/** Multiplies the zoom by `factor`, keeping `anchor` (in pixels from the centre of the canvas) in place. */
function zoomBy(factor, anchor = [0, 0]) {
  const newZoom = clamp(camera.zoom * factor, MIN_ZOOM, MAX_ZOOM_PER_CELL * Math.max(columns, rows));
  camera.pan = camera.pan.map((pan, axis) => anchor[axis] + (pan - anchor[axis]) * newZoom / camera.zoom);
  camera.zoom = newZoom;
  draw();
}

function resetCamera() {
  Object.assign(camera, { zoom: 1, pan: [0, 0], angles: settings.angles });
  draw();
}

// ---- Controls ----

const BUTTON_ZOOM_FACTOR = 1.5;
const MAX_WHEEL_DELTA = 120; // One notch of a typical mouse wheel.
const WHEEL_DELTA_PER_LOG_ZOOM = 400; // Scrolling this far zooms by a factor of e.
const DRAG_PX_PER_DEGREE = 2;

// The action of each button, by its id.
const actions = {
  play: () => (playTimer ? pause() : play()),
  back: () => pauseAt(currentFrame - 1),
  forward: () => pauseAt(currentFrame + 1),
  in: () => zoomBy(BUTTON_ZOOM_FACTOR),
  out: () => zoomBy(1 / BUTTON_ZOOM_FACTOR),
  fit: resetCamera,
};
const buttonForKey = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", "+": "in", "=": "in", "-": "out", 0: "fit" };

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("slider").max = lastFrame;
byId("slider").oninput = event => pauseAt(Number(event.target.value));
byId("speed").onchange = () => {
  if (playTimer) play();
};

addEventListener("keydown", event => {
  // A focused control keeps the keys that it handles itself, and so do the browser's shortcuts.
  const isForFocusedControl = event.target.matches?.(event.key === " " ? "button, summary, select" : "select");
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (!(event.key in buttonForKey) || isForFocusedControl || hasModifier) return;
  event.preventDefault();
  actions[buttonForKey[event.key]]();
});

canvas.addEventListener("wheel", event => {
  event.preventDefault();
  const delta = clamp(event.deltaY, -MAX_WHEEL_DELTA, MAX_WHEEL_DELTA);
  const anchor = [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
  zoomBy(Math.exp(-delta / WHEEL_DELTA_PER_LOG_ZOOM), anchor);
}, { passive: false });

// The last position of each pointer that is pressed, by its id.
const pointers = new Map();
canvas.addEventListener("pointerdown", event => pointers.set(event.pointerId, [event.clientX, event.clientY]));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, event => pointers.delete(event.pointerId));

// Two pointers pinch to zoom. One pointer pans, or rotates a 3D pattern unless Shift is held.
addEventListener("pointermove", event => {
  const oldPosition = pointers.get(event.pointerId);
  if (!oldPosition) return;
  const newPosition = [event.clientX, event.clientY];
  pointers.set(event.pointerId, newPosition);

  const otherPointer = [...pointers.values()].find(position => position !== newPosition);
  if (otherPointer) {
    const distanceToOther = ([x, y]) => Math.hypot(x - otherPointer[0], y - otherPointer[1]) || 1;
    zoomBy(distanceToOther(newPosition) / distanceToOther(oldPosition));
    return;
  }
  const dx = newPosition[0] - oldPosition[0];
  const dy = newPosition[1] - oldPosition[1];
  if (settings.angles && !event.shiftKey) {
    camera.angles = [camera.angles[0] - dx / DRAG_PX_PER_DEGREE, camera.angles[1] + dy / DRAG_PX_PER_DEGREE];
  } else {
    camera.pan = [camera.pan[0] + dx, camera.pan[1] + dy];
  }
  draw();
});

resetCamera();
new ResizeObserver(draw).observe(canvas);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
