// The keys. The help in index.html lists them.

import { actions } from "./actions.js";
import { board, middleCell, nearestOnGrid, reveal } from "./camera.js";
import { byId } from "./dom.js";
import { perform, showCameraChange } from "./frames.js";
import { selectionBetween } from "./selection.js";
import { isEmbedded, overlay, session } from "./state.js";
import { brush, chooseTool, toPoint, turnCubes } from "./tools.js";

/** An arrow key turns the cubes as far as a drag of this length. */
const TURN_PX = 20;

/** @type {Record<string, number[]>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @type {Record<string, () => unknown>} */
const PLAIN_KEYS = {
  " ": actions.run,
  n: actions.step,
  b: actions.stepBack,
  r: actions.reset,
  "]": actions.faster,
  "[": actions.slower,
  d: () => chooseTool("draw"),
  e: () => chooseTool("erase"),
  s: () => chooseTool("select"),
  h: () => chooseTool("pan"),
  t: actions.turn,
  x: actions.flipX,
  y: actions.flipY,
  delete: actions.clearSelection,
  backspace: actions.clearSelection,
  escape: actions.deselect,
  enter: paintAtCursor,
  "+": actions.zoomIn,
  "=": actions.zoomIn,
  "-": actions.zoomOut,
  f: actions.fit,
  g: actions.follow,
  a: actions.ages,
  i: actions.identify,
  "?": actions.showHelp,
  pageup: actions.nextLayer,
  pagedown: actions.previousLayer,
};

/** @type {Record<string, () => unknown>} With Ctrl or Command. Pasting is the browser's own event. */
const CONTROL_KEYS = { z: actions.undo, y: actions.redo, a: actions.selectAll, c: actions.copy, x: actions.cut, s: actions.saveRle };

/** The embedded player cannot edit. */
const EMBEDDED_KEYS = new Set(" nbr[]+=-f");

/** @type {number[] | null} The cell at which a selection by Shift and the arrows began. */
let selectionStart = null;

function paintAtCursor() {
  const cell = (overlay.cursor ??= middleCell());
  reveal(cell);
  perform("paint", { cells: [toPoint(cell)], ...brush() });
  showCameraChange();
}

/** @type {(offset: number[], selects: boolean) => void} */
function moveCursor(offset, selects) {
  const from = overlay.cursor ?? middleCell();
  overlay.cursor = nearestOnGrid(from.map((at, axis) => at + offset[axis]));
  selectionStart = selects ? selectionStart ?? from : null;
  if (selectionStart) {
    perform("pause");
    perform("select", { rect: selectionBetween(selectionStart, overlay.cursor) });
  }
  reveal(overlay.cursor);
  showCameraChange();
}

/** @type {(offset: number[], selects: boolean, isHeld: boolean) => void} */
function pressArrow(offset, selects, isHeld) {
  if (document.activeElement === byId("cubes")) return turnCubes(offset.map(sign => sign * TURN_PX));
  board.focus();
  const { selection } = session.status;
  if (selects || !selection) return moveCursor(offset, selects);
  overlay.cursor = selectionStart = null;
  // The status is changed at once, so that a quick second press starts from the new place.
  for (const axis of [0, 1]) selection[axis] += offset[axis] * session.rule.moveStep;
  perform("move", { corner: [selection[0], selection[1], 0], continues: isHeld });
  reveal([0, 1].map(axis => selection[axis] + Math.floor(selection[axis + 2] / 2)));
  showCameraChange();
}

/** @type {(event: KeyboardEvent) => boolean} Whether a dialog, the focused control or selected text needs the key. */
function isTaken({ key, ctrlKey, metaKey }) {
  const focused = (/** @type {string} */ selector) => Boolean(document.activeElement?.matches(selector));
  if (document.querySelector("dialog[open]") || focused("select, input:not([type=range], [type=checkbox])")) return true;
  if (ctrlKey || metaKey) return key === "c" && Boolean(getSelection()?.toString());
  if (key === " " || key === "Enter") return focused("button, [type=checkbox]");
  return focused("[type=range]") && /^(Arrow|Page)/.test(key);
}

/** @type {(event: KeyboardEvent) => (() => unknown) | undefined} */
function actionFor(event) {
  const key = event.key.toLowerCase();
  if (isEmbedded && !EMBEDDED_KEYS.has(key)) return undefined;
  // AltGr, which many layouts need for brackets, is reported as Ctrl and Alt together.
  const hasControl = event.metaKey || (event.ctrlKey && !event.altKey);
  if (hasControl) return key === "z" && event.shiftKey ? actions.redo : CONTROL_KEYS[key];
  if (event.altKey && key !== "[" && key !== "]") return undefined;
  return key in ARROWS ? () => pressArrow(ARROWS[key], event.shiftKey, event.repeat) : PLAIN_KEYS[key];
}

export function setUpKeyboard() {
  addEventListener("keydown", event => {
    const action = session.status && !isTaken(event) && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
