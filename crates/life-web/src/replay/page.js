// ---- The player ----
// It follows the drawing module and the two constants of a `Replay`.

/**
 * A frame is `[caption, cells, label]`. `forEachRun` decodes the cells. The label is a title and a description, and is
 * missing if the frames are one run.
 * @typedef {{ settings: Settings, frames: [string, string, string[]?][] }} Replay
 */

/**
 * @typedef {object} Settings
 * @property {Vector} sides The numbers of columns, rows and layers.
 * @property {Tiling} tiling
 * @property {Vector | null} angles The yaw and pitch of a 3D pattern, in degrees.
 * @property {boolean} isDiagram Whether each frame is one row of a space-time diagram.
 * @property {boolean} isBounded Whether the drawing is the whole of a bounded grid.
 * @property {boolean} hasTrails Whether a state above 1 is the trail of a dead cell.
 * @property {boolean | null} gridLines Null decides by the size of a cell.
 * @property {number} frameRate Frames per second.
 * @property {number} loops How many times to play; 0 repeats forever.
 * @property {"light" | "dark" | null} scheme Null follows the system.
 * @property {{ light: Colours, dark: Colours }} colours
 */

/** @type {(id: string) => any} */
const byId = id => document.getElementById(id);

const canvas = byId("board");
const [columns, rows] = settings.sides;
const lastFrame = frames.length - 1;
const isOneRun = !frames[0][2];

/** @type {CubeCamera} A flat pattern uses only the zoom and the pan. */
let camera;
let currentFrame = 0;
/** @type {number | undefined} */
let playTimer;
let completedPlays = 0;

// ---- Decoding frames ----

// A frame is a list of base-32 numbers, lowest digit first. A digit of 32 or more means that another follows.
// The low two bits of a number are an opcode, and the rest is its operand.
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const BASE = 32;
const OPCODE_COUNT = 4;
const OPCODE = { run: 0, nextRow: 1, nextLayer: 2, setState: 3 };

/**
 * Calls `each` for every horizontal run of live cells in a frame.
 * @type {(frame: number, each: (x: number, y: number, z: number, length: number, state: number) => void) => void}
 */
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

// ---- Drawing ----

const MARGIN_PX = 12; // The space on each side of the drawing at zoom 1.
const MAX_FITTED_CELL_PX = 48; // The largest cell at zoom 1.

/** @type {(surface: Surface) => void} */
function drawFlatFrame(surface) {
  const { tiling, gridLines } = settings;
  const rect = [0, 0, columns, rows];
  const room = [surface.width - 2 * MARGIN_PX, surface.height - 2 * MARGIN_PX];
  const fitted = fitCamera(tiling, rect, room, MAX_FITTED_CELL_PX);
  const view = new FlatView(tiling, panCamera(zoomCamera(fitted, fitted.cellPx * camera.zoom), camera.pan), surface);
  const hasGridLines = gridLines !== false && view.cellPx >= (gridLines ? MIN_SHAPED_CELL_PX : DEFAULT_GRID_MIN_CELL_PX);
  drawCells(surface, view, hasGridLines, visit => {
    for (let frame = settings.isDiagram ? 0 : currentFrame; frame <= currentFrame; frame++) {
      forEachRun(frame, (x, y, _z, length, state) => visit(x, y, length, state));
    }
  });
  if (hasGridLines) drawGridLines(surface, view, rect);
  else if (settings.isBounded) drawOutline(surface, view, rect, surface.colours.border);
}

/** @type {(surface: Surface) => void} */
function drawCubeFrame(surface) {
  /** @type {Vector[]} */
  const cells = [];
  forEachRun(currentFrame, (x, y, z, length, state) => {
    const trail = settings.hasTrails && state > 1 ? [state] : [];
    for (let offset = 0; offset < length; offset++) cells.push([x + offset, y, z, ...trail]);
  });
  const view = new CubeView(settings.sides, camera, surface);
  drawFarWalls(surface, view);
  drawCubes(surface, view, cells, settings.gridLines !== false);
}

function draw() {
  const [caption, , label] = frames[currentFrame];
  byId("slider").value = currentFrame;
  byId("caption").textContent = caption;
  if (label) {
    byId("title").textContent = `${label[0]} (${currentFrame + 1} of ${frames.length})`;
    byId("about").textContent = label[1];
  }
  const surface = beginDrawing(canvas, settings.colours[darkScheme.matches ? "dark" : "light"]);
  if (settings.angles) drawCubeFrame(surface);
  else drawFlatFrame(surface);
}

// ---- Playback and camera ----

const SCREEN_REFRESH_HZ = 60; // A typical screen. At a higher frame rate, frames are skipped.
const SLIDE_SHOW_FRAME_RATE = 1; // For unrelated patterns, each of which needs time to be seen.
const MIN_ZOOM = 1 / 16;
const MAX_ZOOM_PER_CELL = 64; // The greatest zoom is this number times the longer side of the grid.

/** @type {(frame: number) => void} */
function showFrame(frame) {
  currentFrame = clamp(frame, 0, lastFrame);
  draw();
}

function pause() {
  clearInterval(playTimer);
  playTimer = undefined;
  byId("play").textContent = "Play";
}

/** @type {(frame: number) => void} */
function pauseAt(frame) {
  pause();
  showFrame(frame);
}

function play() {
  pause();
  if (lastFrame === 0) return;
  const frameRate = (isOneRun ? settings.frameRate : SLIDE_SHOW_FRAME_RATE) * byId("speed").value;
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

/**
 * Multiplies the zoom by `factor`, keeping `anchor` (in pixels from the centre of the canvas) in place.
 * @type {(factor: number, anchor?: Vector) => void}
 */
function zoomBy(factor, anchor = [0, 0]) {
  const newZoom = clamp(camera.zoom * factor, MIN_ZOOM, MAX_ZOOM_PER_CELL * Math.max(columns, rows));
  camera.pan = camera.pan.map((pan, axis) => anchor[axis] + (pan - anchor[axis]) * newZoom / camera.zoom);
  camera.zoom = newZoom;
  draw();
}

/** @type {(offset: Vector) => void} */
function panBy(offset) {
  camera.pan = camera.pan.map((pan, axis) => pan + offset[axis]);
  draw();
}

/** @type {(offset: Vector) => void} */
function turnBy(offset) {
  camera = turnCamera(camera, offset);
  byId("turnHint").hidden = true;
  draw();
}

function resetCamera() {
  camera = { zoom: 1, pan: [0, 0], angles: settings.angles ?? [0, 0] };
  draw();
}

// ---- Controls ----

const BUTTON_ZOOM_FACTOR = 1.5;
const KEY_DRAG_PX = 30; // A key moves or turns the pattern as far as a drag of this length.
/** @type {Record<string, Vector>} With Shift, an arrow does what a drag does. The letters always move the view. */
const KEY_DIRECTIONS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], h: [1, 0], l: [-1, 0], k: [0, 1], j: [0, -1],
};

/** Selects the text too, so that the user can copy it if the browser keeps a local file from the clipboard. */
async function copyRle() {
  getSelection()?.selectAllChildren(byId("rle"));
  const isCopied = await navigator.clipboard?.writeText(byId("rle").textContent).then(() => true, () => false);
  byId("copy").textContent = isCopied ? "Copied" : "Now press Ctrl+C";
}

/** @type {Record<string, () => void>} The action of each button, by its id. */
const actions = {
  play: () => (playTimer ? pause() : play()),
  back: () => pauseAt(currentFrame - 1),
  forward: () => pauseAt(currentFrame + 1),
  in: () => zoomBy(BUTTON_ZOOM_FACTOR),
  out: () => zoomBy(1 / BUTTON_ZOOM_FACTOR),
  fit: resetCamera,
  copy: copyRle,
};
/** @type {Record<string, string>} */
const buttonForKey = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", "+": "in", "=": "in", "-": "out", 0: "fit" };

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("slider").max = lastFrame;
byId("slider").oninput = () => pauseAt(Number(byId("slider").value));
byId("speed").onchange = () => {
  if (playTimer) play();
};
byId("playback").hidden = lastFrame === 0;
byId("hint").hidden = lastFrame > 0;
byId("turnHint").hidden = !settings.angles;
byId("source").hidden = !isOneRun || !byId("rle").textContent;
if (settings.scheme) document.documentElement.style.colorScheme = settings.scheme;

addEventListener("keydown", event => {
  // A focused control keeps the keys that it handles itself, and so do the browser's shortcuts.
  const isForFocusedControl = document.activeElement?.matches(event.key === " " ? "button, summary, select" : "select");
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const offset = KEY_DIRECTIONS[event.key]?.map(sign => sign * KEY_DRAG_PX);
  const button = offset && event.shiftKey ? undefined : buttonForKey[event.key];
  if (!(button || offset) || isForFocusedControl || hasModifier) return;
  event.preventDefault();
  if (button) actions[button]();
  else (settings.angles && event.key.startsWith("Arrow") ? turnBy : panBy)(offset);
});
releaseFocusAfterClicks();

// One pointer pans, or turns a 3D pattern unless Shift is held.
watchGestures(canvas, {
  drag: (_position, event) => ({ move: (_, offset) => (settings.angles && !event.shiftKey ? turnBy : panBy)(offset) }),
  pan: panBy,
  zoom: zoomBy,
});

resetCamera();
watchDisplay(canvas, draw);
if (isOneRun && !matchMedia("(prefers-reduced-motion: reduce)").matches) play();
