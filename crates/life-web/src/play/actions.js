// What each button does. A key does the same through `keyboard.js`.

import { clamp } from "./drawing.js";
import { fit, flatView, follow } from "./camera.js";
import { byId, randomSeed } from "./dom.js";
import { copy, load, paste, saveGif, savePng, saveRle } from "./files.js";
import { perform, refit, showCameraChange } from "./frames.js";
import { runStart } from "./gallery.js";
import { copyEmbedCode, share } from "./link.js";
import { identify } from "./panels.js";
import { is3d, session, settings } from "./state.js";
import { SLIDER_LEVELS } from "./status.js";
import { chooseLayer, chooseTool, showLayer, zoom, zoomCubes } from "./tools.js";
import { updateAges } from "./view.js";

const BUTTON_ZOOM_FACTOR = 1.5;
/** The share of the view's width and height that a random fill takes, which leaves the soup room to spread. */
const FILLED_SHARE = 0.6;
const MAX_FILLED_SIDE = 4096;
const EMPTY_LIFE = "x = 0, y = 0, rule = B3/S23\n!\n";

async function fill() {
  if (!byId("density").reportValidity()) return;
  const [left, top, columns, rows] = flatView().visibleCells();
  const [width, height] = [columns, rows].map(side => clamp(Math.round(side * FILLED_SHARE), 1, MAX_FILLED_SIDE));
  const view = [left + Math.floor((columns - width) / 2), top + Math.floor((rows - height) / 2), width, height];
  // An empty field leaves the density to the rule.
  const density = byId("density").value === "" ? null : byId("density").valueAsNumber / 100;
  const isFilled = await perform("fill", { view, density, seed: randomSeed() });
  if (isFilled && is3d() && !session.status.selection) refit();
}

/** @type {(level: number) => unknown} */
const setSpeed = level => perform("speed", { level: Math.max(level, 0) });

/** @type {(factor: number) => void} Zooms the cubes if they are all that is shown. */
const zoomShown = factor => (getComputedStyle(byId("flat")).visibility === "hidden" ? zoomCubes(factor) : zoom(factor));

/** @type {(offset: number) => void} A selection moves to the new layer too. */
function changeLayer(offset) {
  if (!is3d()) return;
  const { selection } = session.status;
  if (selection) perform("move", { corner: [selection[0], selection[1], offset], continues: false });
  chooseLayer(settings.layer + offset);
}

async function finish() {
  if (!await perform("done")) return;
  document.body.classList.add("done");
  byId("ended").showModal();
}

/** @type {Record<string, () => unknown>} A button gets the action that has its id. */
export const actions = {
  run: () => perform(session.status.isRunning || session.status.isStepping ? "pause" : "run"),
  step: () => perform("step"),
  stepBack: () => perform("stepBack"),
  reset: () => perform("reset"),
  faster: () => setSpeed(session.status.speed + 1),
  slower: () => setSpeed(session.status.speed - 1),
  undo: () => perform("undo"),
  redo: () => perform("redo"),
  fill,
  clear: () => perform(session.status.selection ? "clearSelection" : "clear"),
  clearSelection: () => session.status.selection && perform("clearSelection"),
  blank: async () => await load(new Blob([EMPTY_LIFE]), true) && chooseTool("draw"),
  example: () => runStart(null),
  selectAll: () => {
    perform("pause");
    perform("selectAll");
  },
  deselect: () => perform("select", { rect: null }),
  turn: () => perform("turn", { axis: "z" }),
  turnAboutY: () => perform("turn", { axis: "y" }),
  flipX: () => perform("flip", { axis: "x" }),
  flipY: () => perform("flip", { axis: "y" }),
  copy: () => copy(false),
  cut: () => copy(Boolean(session.status.selection)),
  paste,
  zoomIn: () => zoomShown(BUTTON_ZOOM_FACTOR),
  zoomOut: () => zoomShown(1 / BUTTON_ZOOM_FACTOR),
  fit: () => {
    Object.assign(settings.cubeCamera, { zoom: 1, pan: [0, 0] });
    fit();
    showCameraChange();
  },
  follow: () => {
    settings.followsPattern = !settings.followsPattern;
    if (settings.followsPattern) follow();
    showCameraChange();
  },
  ages: () => {
    settings.coloursByAge = !settings.coloursByAge;
    updateAges("restart");
    showCameraChange();
  },
  previousLayer: () => changeLayer(-1),
  nextLayer: () => changeLayer(1),
  switchView: () => showLayer(!settings.showsLayer),
  identify,
  open: () => byId("file").click(),
  saveRle,
  savePng,
  saveGif,
  share,
  copyEmbedCode,
  showHelp: () => byId("help").showModal(),
  done: finish,
};

export function setUpActions() {
  for (const [id, action] of Object.entries(actions)) byId(id)?.addEventListener("click", () => session.status && action());
  byId("speed").oninput = () => setSpeed(SLIDER_LEVELS[byId("speed").valueAsNumber]);
  byId("cellSize").onchange = () => byId("cellSize").value && zoom(byId("cellSize").value / flatView().cellPx);
}
