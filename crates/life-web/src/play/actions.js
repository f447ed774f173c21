// What each button does. A key does the same through `keyboard.js`.

import { clamp } from "./drawing.js";
import { fit, flatView } from "./camera.js";
import { send } from "./connection.js";
import { all, byId, setPressed, showFacts } from "./dom.js";
import { copy, paste, saveGif, savePng, saveRle } from "./files.js";
import { perform, refit, showCameraChange } from "./frames.js";
import { showLibrary } from "./library.js";
import { is3d, session, settings } from "./state.js";
import { runTask, stopTask } from "./tasks.js";
import { zoom } from "./tools.js";

const BUTTON_ZOOM_FACTOR = 1.5;
/** The share of the view's width and height that a random fill takes, which leaves the soup room to spread. */
const FILLED_SHARE = 0.6;
const MAX_FILLED_SIDE = 4096;

/** @type {(id: string | null) => void} Opens one panel, or with null closes them all. */
export function showPanel(id) {
  settings.panel = id;
  for (const button of all("button[data-panel]")) {
    const isOpen = button.dataset.panel === id;
    setPressed(button, isOpen);
    byId(String(button.dataset.panel)).hidden = !isOpen;
  }
  showLibrary();
}

async function identify() {
  showPanel("identifyPanel");
  const { selection, generation } = session.status;
  byId("identified").textContent = `The ${selection ? "selection" : "pattern"}, counting from generation ${generation}:`;
  showFacts(byId("card"), []);
  const reply = await runTask("Identifying…", "identify");
  if (reply) showFacts(byId("card"), reply.card);
}

async function fill() {
  const [left, top, columns, rows] = flatView().visibleCells();
  const [width, height] = [columns, rows].map(side => clamp(Math.round(side * FILLED_SHARE), 1, MAX_FILLED_SIDE));
  const view = [left + Math.floor((columns - width) / 2), top + Math.floor((rows - height) / 2), width, height];
  const density = clamp(byId("density").valueAsNumber || 0, 0, 100) / 100;
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const isFilled = await perform("fill", { view, density, seed });
  if (isFilled && is3d() && !session.status.selection) refit();
}

/** @type {(level: number) => unknown} */
const setSpeed = level => perform("speed", { level: Math.max(level, 0) });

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
  clear: () => perform("clear"),
  clearSelection: () => session.status.selection && perform("clear"),
  selectAll: () => perform("select", { rect: session.status.bounds }),
  deselect: () => perform("select", { rect: null }),
  turn: () => perform("turn", { axis: "z" }),
  turnAboutY: () => perform("turn", { axis: "y" }),
  flipX: () => perform("flip", { axis: "x" }),
  flipY: () => perform("flip", { axis: "y" }),
  copy: () => copy(false),
  cut: () => copy(Boolean(session.status.selection)),
  paste,
  zoomIn: () => zoom(BUTTON_ZOOM_FACTOR),
  zoomOut: () => zoom(1 / BUTTON_ZOOM_FACTOR),
  fit: () => {
    Object.assign(settings.cubeCamera, { zoom: 1, pan: [0, 0] });
    fit();
    showCameraChange();
  },
  follow: () => {
    settings.followsPattern = !settings.followsPattern;
    actions.fit();
  },
  identify,
  stop: stopTask,
  open: () => byId("file").click(),
  saveRle,
  savePng,
  saveGif,
  showHelp: () => byId("help").showModal(),
  done: () => send("done"),
};

export function setUpActions() {
  for (const [id, action] of Object.entries(actions)) byId(id)?.addEventListener("click", () => action());
  byId("speed").oninput = () => setSpeed(byId("speed").valueAsNumber);
  byId("cellSize").onchange = () => byId("cellSize").value && zoom(byId("cellSize").value / flatView().cellPx);
}
