const byId = id => document.getElementById(id);
const canvas = byId("board"), context = canvas.getContext("2d");
const colour = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const [columns, rows, layers] = settings.sides;
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

// `zoom` is 1 when everything fits, and `pan` is in pixels from the middle.
const camera = {};
let current = 0, timer = null, plays = 0;

/** Calls `each(x, y, z, length, state)` for every run of a frame. */
function forEachRun(frame, each) {
  const text = frames[frame][1];
  let at = 0, x = 0, y = 0, z = 0, state = 1;
  const number = () => {
    let value = 0;
    for (let worth = 1; ; worth *= 32) {
      const digit = DIGITS.indexOf(text[at++]);
      value += (digit & 31) * worth;
      if (digit < 32) return value;
    }
  };
  while (at < text.length) {
    // The kind is taken from the digit, since a number may be too large to be exact.
    const kind = DIGITS.indexOf(text[at]) & 3, rest = Math.floor(number() / 4);
    if (kind === 3) state = rest;
    else if (kind === 2) [x, y, z] = [0, 0, z + rest];
    else if (kind === 1) [x, y] = [0, y + rest];
    else {
      const length = number();
      each(x + rest, y, z, length, state);
      x += rest + length;
    }
  }
}

function polygon(corners) {
  context.moveTo(...corners[0]);
  for (const corner of corners.slice(1)) context.lineTo(...corner);
  context.closePath();
}

function drawFlat(width, height) {
  const { span, step, shear, shapes } = settings;
  const pitch = Math.min((width - 24) / span[0], (height - 24) / span[1], 48) * camera.zoom;
  const left = (width - span[0] * pitch) / 2 + camera.pan[0], top = (height - span[1] * pitch) / 2 + camera.pan[1];
  const across = (x, y) => left + (x * step[0] + (rows - 1 - y) * shear) * pitch, down = y => top + y * step[1] * pitch;
  const isOutlined = settings.gridLines === null ? pitch >= 8 : settings.gridLines && pitch >= 3;
  const firstColumn = y => Math.floor(-across(0, y) / (step[0] * pitch)) - 2, columnsSeen = width / (step[0] * pitch) + 4;
  const paint = (start, y, length, fill) => {
    if (down(y + 2) < 0 || down(y - 1) > height) return;
    const from = Math.max(start, firstColumn(y)), to = Math.min(start + length, firstColumn(y) + columnsSeen);
    if (from >= to) return;
    context.fillStyle = fill;
    if (pitch < 3 || (!shapes && !isOutlined)) {
      const [x0, x1, y0, y1] = [across(from, y), across(to, y), down(y), down(y + 1)].map(Math.round);
      return context.fillRect(x0, y0, Math.max(x1 - x0, 1), Math.max(y1 - y0, 1));
    }
    context.beginPath();
    for (let count = 0; count < to - from; count++) {
      const x = from + count;
      if (!shapes) {
        const [x0, x1, y0, y1] = [across(x, y), across(x + 1, y), down(y), down(y + 1)].map(Math.round);
        context.rect(x0, y0, x1 - x0 - 1, y1 - y0 - 1);
        continue;
      }
      const shape = shapes[(x % 2) + 2 * (y % 2)], share = 1 - (isOutlined ? 1.5 : -0.6) / pitch * (shape.length === 3 ? 2 : 1);
      const middle = [0, 1].map(axis => shape.reduce((sum, corner) => sum + corner[axis], 0) / shape.length);
      const shrunk = shape.map(corner => corner.map((place, axis) => (middle[axis] + (place - middle[axis]) * share) * pitch));
      polygon(shrunk.map(([u, v]) => [across(x, y) + u, down(y) + v]));
    }
    context.fill();
  };
  if (isOutlined) {
    const first = Math.max(0, Math.floor(-top / (step[1] * pitch)) - 2), faint = colour("faint");
    for (let count = 0; first + count < rows && count < height / (step[1] * pitch) + 4; count++) paint(0, first + count, columns, faint);
  } else if (settings.isBounded) {
    context.beginPath();
    polygon([[0, 0], [columns, 0], [columns, rows], [0, rows]].map(([x, y]) => [across(x, y - 0.5), down(y)]));
    context.strokeStyle = colour("border");
    context.stroke();
  }
  for (let frame = settings.isDiagram ? 0 : current; frame <= current; frame++) {
    forEachRun(frame, (x, y, z, length, state) => paint(x, y, length, settings.inks[Math.min(state, settings.inks.length - 1)]));
  }
}

/** The same view as in an image: cubes from the far corner to the near one, and only the faces that show. */
function drawCubes(width, height) {
  const [yaw, tip] = camera.angles.map(degrees => degrees * Math.PI / 180);
  const tipped = (across, down, away) => [across, down * Math.cos(tip) - away * Math.sin(tip), down * Math.sin(tip) + away * Math.cos(tip)];
  const axes = [tipped(Math.cos(yaw), 0, -Math.sin(yaw)), tipped(0, 1, 0), tipped(Math.sin(yaw), 0, Math.cos(yaw))];
  const toward = axes.map(axis => axis[2] < 0 ? 1 : -1);
  const pitch = Math.min((Math.min(width, height) - 24) / Math.hypot(columns, rows, layers), 64) * camera.zoom;
  const spot = place => [width, height].map((side, way) =>
    side / 2 + camera.pan[way] + pitch * axes.reduce((sum, axis, index) => sum + axis[way] * (place[index] - settings.sides[index] / 2), 0));
  const face = (corner, sides, axis, isNear) => [[0, 0], [1, 0], [1, 1], [0, 1]].map(([u, v]) => {
    const shares = [isNear === toward[axis] > 0 ? 1 : 0, u, v];
    return spot(corner.map((place, index) => place + shares[(index + 3 - axis) % 3] * sides[index]));
  });
  context.beginPath();
  for (const axis of [0, 1, 2]) polygon(face([0, 0, 0], settings.sides, axis, false));
  context.strokeStyle = colour("border");
  context.stroke();

  const cells = [];
  forEachRun(current, (x, y, z, length) => {
    for (let count = 0; count < length; count++) cells.push([x + count, y, z]);
  });
  cells.sort((a, b) => (a[0] - b[0]) * toward[0] || (a[1] - b[1]) * toward[1] || (a[2] - b[2]) * toward[2]);
  const occupied = new Set(cells.map(String));
  const fills = axes.map((axis, index) => {
    const light = toward[index] * (-0.35 * axis[0] - 0.8 * axis[1] - 0.5 * axis[2]);
    return settings.shades[2 + Math.floor(Math.min(Math.max(light + 0.1, 0), 0.999) * (settings.shades.length - 2))];
  });
  context.lineJoin = "round";
  for (const cell of cells) {
    for (const axis of [0, 1, 2]) {
      if (occupied.has(String(cell.map((place, index) => place + (index === axis ? toward[axis] : 0))))) continue;
      context.beginPath();
      polygon(face(cell, [1, 1, 1], axis, true));
      context.fillStyle = fills[axis];
      context.strokeStyle = pitch >= 6 && settings.gridLines !== false ? settings.shades[0] : fills[axis];
      context.fill();
      context.stroke();
    }
  }
}

function draw() {
  const ratio = window.devicePixelRatio, width = canvas.clientWidth, height = canvas.clientHeight;
  [canvas.width, canvas.height] = [width * ratio, height * ratio];
  context.scale(ratio, ratio);
  (settings.angles ? drawCubes : drawFlat)(width, height);
  byId("slider").value = current;
  byId("caption").textContent = frames[current][0];
}

function show(frame) {
  current = Math.min(Math.max(frame, 0), frames.length - 1);
  draw();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  pause();
  if (frames.length < 2) return;
  // A screen shows about 60 frames a second, so a faster run skips some.
  const rate = settings.frameRate * byId("speed").value, stride = Math.ceil(rate / 60);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(current === frames.length - 1 ? 0 : current + stride);
    if (current === frames.length - 1 && settings.loops > 0 && ++plays >= settings.loops) pause();
  }, 1000 * stride / rate);
}

/** Zooms about a point that is given from the middle of the canvas. */
function zoom(factor, about = [0, 0]) {
  const zoomed = Math.min(Math.max(camera.zoom * factor, 1 / 16), 64 * Math.max(columns, rows));
  camera.pan = camera.pan.map((pan, axis) => about[axis] + (pan - about[axis]) * zoomed / camera.zoom);
  camera.zoom = zoomed;
  draw();
}

function fit() {
  Object.assign(camera, { zoom: 1, pan: [0, 0], angles: settings.angles });
  draw();
}

const stepBy = count => () => { pause(); show(current + count); };
const actions = { play: () => timer ? pause() : play(), back: stepBy(-1), forward: stepBy(1), in: () => zoom(1.5), out: () => zoom(1 / 1.5), fit };
const keys = { " ": "play", ArrowLeft: "back", ArrowRight: "forward", "+": "in", "=": "in", "-": "out", 0: "fit" };
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("slider").max = frames.length - 1;
byId("slider").oninput = event => { pause(); show(Number(event.target.value)); };
byId("speed").onchange = () => timer && play();
addEventListener("keydown", event => {
  const isTheControls = event.target.matches?.(event.key === " " ? "button, summary, select" : "select");
  if (!(event.key in keys) || isTheControls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
canvas.addEventListener("wheel", event => {
  event.preventDefault();
  zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 120) / 400), [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2]);
}, { passive: false });

// One pointer moves a flat pattern and turns a 3D one, unless Shift is down. Two pinch.
const pointers = new Map();
canvas.addEventListener("pointerdown", event => pointers.set(event.pointerId, [event.clientX, event.clientY]));
for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, event => pointers.delete(event.pointerId));
addEventListener("pointermove", event => {
  const before = pointers.get(event.pointerId), now = [event.clientX, event.clientY];
  if (!before) return;
  pointers.set(event.pointerId, now);
  const other = [...pointers.values()].find(place => place !== now), moved = now.map((place, axis) => place - before[axis]);
  const apart = place => Math.hypot(place[0] - other[0], place[1] - other[1]) || 1;
  if (other) return zoom(apart(now) / apart(before));
  if (settings.angles && !event.shiftKey) camera.angles = [camera.angles[0] - moved[0] / 2, camera.angles[1] + moved[1] / 2];
  else camera.pan = camera.pan.map((pan, axis) => pan + moved[axis]);
  draw();
});

fit();
new ResizeObserver(draw).observe(canvas);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
