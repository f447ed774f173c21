// How long each cell in view has been alive, or dead. It is counted in the frames that the page has seen.

import { mix } from "./drawing.js";

/** @typedef {import("./state.js").Dots} Dots */
/** @typedef {import("./drawing.js").Colours} Colours */

/** A live cell has its age, from 1 to this. life-draw sends as many colours. */
const MAX_AGE = 30;
/** A cell that has died counts on from `MAX_AGE + 1`, and leaves a trail for this many frames. */
const TRAIL_FRAMES = 10;
const TRAIL_STRENGTH = 0.26;

/** The next value of a dead cell and of a live one, indexed by `256 * state + value`. */
const AFTER_STEP = new Uint8Array(512);
const AFTER_EDIT = new Uint8Array(512);
for (let value = 0; value <= MAX_AGE + TRAIL_FRAMES; value++) {
  const wasLive = value >= 1 && value <= MAX_AGE;
  AFTER_STEP[value] = wasLive ? MAX_AGE + 1 : value > 0 && value < MAX_AGE + TRAIL_FRAMES ? value + 1 : 0;
  AFTER_STEP[256 + value] = wasLive ? Math.min(value + 1, MAX_AGE) : 1;
  AFTER_EDIT[value] = wasLive ? 0 : value;
  AFTER_EDIT[256 + value] = wasLive ? value : MAX_AGE;
}

/**
 * The dots of two states, with ages in place of states. `previous` is the last result, if it still applies. A cell
 * that has not been seen to be born counts as old.
 * @type {(dots: Dots, previous: Dots | null, hasStepped: boolean) => Dots}
 */
export function withAges({ rect, bytes }, previous, hasStepped) {
  const ages = bytes.map(state => state && MAX_AGE);
  if (previous) {
    const old = previous.rect;
    const next = hasStepped ? AFTER_STEP : AFTER_EDIT;
    const [left, top] = [Math.max(rect.left, old.left), Math.max(rect.top, old.top)];
    const columns = Math.min(rect.left + rect.width, old.left + old.width) - left;
    const rows = Math.min(rect.top + rect.height, old.top + old.height) - top;
    for (let row = 0; row < rows; row++) {
      const from = (top - old.top + row) * old.width + left - old.left;
      const to = (top - rect.top + row) * rect.width + left - rect.left;
      for (let column = 0; column < columns; column++) {
        ages[to + column] = next[256 * bytes[to + column] + previous.bytes[from + column]];
      }
    }
  }
  return { rect, bytes: ages, areDensities: false };
}

/** @type {(colours: Colours) => Colours} The colours in which to draw the result of `withAges`. */
export function ageColours(colours) {
  const { background, ages = [] } = colours;
  const tint = ages[Math.floor(MAX_AGE * 0.75)];
  const trail = Array.from({ length: TRAIL_FRAMES }, (_, frame) => mix(background, tint, TRAIL_STRENGTH * (1 - frame / TRAIL_FRAMES)));
  return { ...colours, states: [background, ...ages, ...trail] };
}
