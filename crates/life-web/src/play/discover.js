// Discover: a census of the current rule, which runs in the background and adds what it finds to the library.

import { randomSeed } from "./dom.js";
import { events, session } from "./state.js";
import { runTask, stopTask } from "./tasks.js";

/** @typedef {import("./library.js").Entry & { key: string, count: number, rle: string }} Find */
/** @typedef {{ soups: number, finds: Map<string, Find> }} Census */

/** The library is brought up to date after each batch of soups, which takes about this long. */
const BATCH_MS = 500;

/** @type {Map<string, Census>} By rulestring. */
const censuses = new Map();
/** @type {object | null} Identifies the search under way. */
let search = null;

export const isDiscovering = () => search !== null;

/** @type {() => Census} What has been found under the current rule. */
export function census() {
  const found = censuses.get(session.rule.text) ?? { soups: 0, finds: new Map() };
  censuses.set(session.rule.text, found);
  return found;
}

const announce = () => events.dispatchEvent(new Event("discovery"));

export function stopDiscovering() {
  search = null;
  stopTask("discover");
  announce();
}

/** Runs soups until the user stops it or changes the rule. */
export async function discover() {
  const own = (search = {});
  const [rule, found] = [session.rule.text, census()];
  announce();
  while (search === own) {
    const batch = await runTask("discover", { kind: "discover", seed: randomSeed(), milliseconds: BATCH_MS }, "rule");
    if (!batch || batch.rule !== rule) break;
    found.soups += batch.soups;
    for (const find of batch.finds) {
      const known = found.finds.get(find.key);
      if (known) known.count += find.count;
      else found.finds.set(find.key, find);
    }
    announce();
  }
  if (search === own) stopDiscovering();
}
