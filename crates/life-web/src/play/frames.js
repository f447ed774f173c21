// Keeps the page up to date. One frame is asked for at a time, so a slow page never builds up a queue.

import { clamp } from "./drawing.js";
import { fit, follow, isBounded, visibleDots } from "./camera.js";
import { ConnectionError, connection, send } from "./connection.js";
import { reportError } from "./dom.js";
import { events, is3d, session, settings, unpackCells } from "./state.js";
import { draw, updateAges } from "./view.js";

/** A frame is asked for this long before its step is due, as the session gives a step that early. */
const EARLY_MS = 7;
/** A paused page asks this often, to see what another tab has done and whether an ending has been found. */
const IDLE_POLL_MS = 200;
const FAR_LAYER = 2 ** 30;

let wantsFit = settings.camera === null;
/** @type {number | undefined} */
let timer;

/** @type {(layer: number) => void} Sets the layer of a 3D pattern that is edited. */
export function setLayer(layer) {
  const [first, end] = session.rule.ranges[2] ?? [-FAR_LAYER, FAR_LAYER];
  settings.layer = clamp(Math.round(layer), first, end - 1);
}

/** @type {(rule: any) => void} */
function takeRule(rule) {
  const gridOf = (/** @type {any} */ { tiling, ranges }) => JSON.stringify([tiling, ranges]);
  if (session.rule && gridOf(session.rule) !== gridOf(rule)) wantsFit = true;
  session.rule = rule;
  session.dots = null;
  document.body.classList.toggle("in3d", is3d());
  events.dispatchEvent(new Event("rule"));
}

/** @type {(status: any) => string} All of a status that the page shows. */
const summary = status => JSON.stringify({ ...status, waitMs: 0, payload: 0, cells: undefined, populations: undefined });

/** @type {(status: any, previous: any) => void} */
function moveCamera(status, previous) {
  // A spaceship would soon leave a view that the user has not chosen.
  const isNewSpaceship = status.ending?.kind === "spaceship" && previous?.ending?.kind !== "spaceship";
  if (isNewSpaceship && settings.isFitted && !isBounded()) settings.followsPattern = true;
  if (settings.followsPattern && status.generation !== previous?.generation) follow();
}

async function fetchFrame() {
  if (!session.rule) takeRule(await send("describeRule"));
  const fitsNow = wantsFit;
  const view = visibleDots();
  const hasSameView = JSON.stringify(view) === JSON.stringify(session.dots?.rect);
  const status = await send("frame", { view, knownVersion: hasSameView ? session.status.version : null });
  if (status.rule !== session.rule.fullText) {
    takeRule(await send("describeRule"));
    // This frame was cut to the old grid, and another tab may have changed the rule again.
    return refresh();
  }
  const previous = session.status;
  session.status = status;
  if (!status.cells && !fitsNow && summary(status) === summary(previous)) return;

  const isEdited = status.editCount !== previous?.editCount;
  if (status.cells) {
    Object.assign(session, unpackCells(status.cells, view, status.payload), { populations: status.populations });
    const generations = previous ? BigInt(status.generation) - BigInt(previous.generation) : -1n;
    updateAges(generations < 0n || fitsNow ? "restart" : generations > 0n ? "step" : "edit");
  }
  if (fitsNow) {
    wantsFit = false;
    if (session.cubes) setLayer(session.cubes.corner[2] + Math.floor(session.cubes.sides[2] / 2));
    fit();
  } else {
    moveCamera(status, previous);
  }
  if ((fitsNow || !status.isRunning) && JSON.stringify(visibleDots()) !== JSON.stringify(view)) refresh();
  draw();
  if (isEdited) events.dispatchEvent(new Event("edit"));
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

/** @type {() => void} Fetches and draws a frame now, and goes on doing so. */
export const refresh = coalesced(async () => {
  clearTimeout(timer);
  if (document.body.classList.contains("done")) return;
  try {
    await fetchFrame();
  } catch (error) {
    if (error instanceof ConnectionError) return;
    reportError(/** @type {Error} */ (error));
  }
  const waitMs = session.status?.waitMs ?? Infinity;
  timer = setTimeout(refresh, Math.min(waitMs - EARLY_MS, IDLE_POLL_MS));
});

/** Fits the view to the pattern of the next frame. */
export function refit() {
  wantsFit = true;
  refresh();
}

/** Keeps the camera that has just been set, even for the first frame. */
export function keepCamera() {
  wantsFit = false;
}

/** Shows a change of the camera at once with the cells at hand, and fetches those that have come into view. */
export function showCameraChange() {
  draw();
  refresh();
  if (session.status) events.dispatchEvent(new Event("frame"));
}

/**
 * Sends a command and shows its effect. Gives null if it failed.
 * @type {(command: string, fields?: object, payload?: Uint8Array) => Promise<import("./connection.js").Reply | null>}
 */
export async function perform(command, fields, payload) {
  const reply = send(command, fields, payload);
  refresh();
  try {
    return await reply;
  } catch (error) {
    reportError(/** @type {Error} */ (error));
    return null;
  }
}

export function setUpFrames() {
  connection.addEventListener("open", refresh);
  // A browser slows the timers of a hidden tab.
  document.addEventListener("visibilitychange", refresh);
}
