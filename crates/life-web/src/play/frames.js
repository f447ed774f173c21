// Keeps the page up to date. One frame is asked for at a time, so a slow page never builds up a queue.

import { fit, visibleDots } from "./camera.js";
import { send } from "./connection.js";
import { byId, notify, reportError } from "./dom.js";
import { events, is3d, session, settings } from "./state.js";
import { draw } from "./view.js";

/** A frame is asked for this long before its step is due, as the server waits a little for a step. */
const EARLY_MS = 8;

let wantsFit = settings.camera === null;
/** @type {number | undefined} */
let timer;

async function describeRule() {
  session.rule = await send("describeRule");
  session.dots = null;
  byId("cubes").hidden = !is3d();
  events.dispatchEvent(new Event("rule"));
}

/** Goes to the middle layer of a 3D pattern, or of its grid. */
function chooseLayer() {
  const { corner, sides } = session.cubes;
  settings.layer = corner[2] + Math.floor(sides[2] / 2);
}

async function fetchFrame() {
  if (!session.rule) await describeRule();
  const fitsNow = wantsFit;
  const view = visibleDots();
  const hasSameView = JSON.stringify(view) === JSON.stringify(session.dots?.rect);
  const status = await send("frame", { view, knownVersion: hasSameView ? session.status.version : null });
  const oldTiling = session.rule.tiling;
  if (status.rule !== session.rule.fullText) await describeRule();
  session.status = status;
  if (status.cells) {
    session.dots = { rect: view, bytes: status.payload, areDensities: status.cells.areDensities };
    session.cubes = status.cells.cubes;
    session.populations = status.cells.populations;
  }
  if (fitsNow || session.rule.tiling !== oldTiling) {
    if (fitsNow) wantsFit = false;
    if (session.cubes) chooseLayer();
    fit();
    refresh();
  } else if (settings.followsPattern && status.cells) {
    fit();
    if (status.waitMs === null && JSON.stringify(visibleDots()) !== JSON.stringify(view)) refresh();
  }
  draw();
  events.dispatchEvent(new Event("frame"));
}

/**
 * A function that asks for `work` to be done. While it is under way, further requests become a single one, so
 * commands do not pile up behind a large pattern.
 * @type {(work: () => Promise<unknown>) => () => void}
 */
export function coalesced(work) {
  let isWanted = false;
  let isWorking = false;
  return async () => {
    isWanted = true;
    if (isWorking) return;
    isWorking = true;
    while (isWanted) {
      isWanted = false;
      await work();
    }
    isWorking = false;
  };
}

/** Fetches and draws a frame now, and goes on doing so while the pattern runs. */
export const refresh = coalesced(async () => {
  clearTimeout(timer);
  await fetchFrame().catch(reportError);
  const waitMs = session.status?.waitMs ?? null;
  if (waitMs !== null) timer = setTimeout(refresh, waitMs - EARLY_MS);
});

/** Fits the view to the pattern of the next frame. */
export function refit() {
  wantsFit = true;
  refresh();
}

/** Shows a change of the camera at once with the cells at hand, and fetches those that have come into view. */
export function showCameraChange() {
  draw();
  refresh();
}

/**
 * Sends a command and shows its effect. Gives null if it failed.
 * @type {(command: string, fields?: object, payload?: Uint8Array) => Promise<import("./connection.js").Reply | null>}
 */
export async function perform(command, fields, payload) {
  const reply = send(command, fields, payload);
  refresh();
  try {
    const result = await reply;
    if (result.notice) notify(result.notice);
    return result;
  } catch (error) {
    reportError(/** @type {Error} */ (error));
    return null;
  }
}
