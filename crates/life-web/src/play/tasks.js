// Computations that may take long, such as drawing a GIF. The server runs one at a time, and the user can stop it.

import { send } from "./connection.js";
import { byId, reportError } from "./dom.js";

/** A task that ends sooner than this is not announced, so that the message does not flash. */
const ANNOUNCE_AFTER_MS = 300;
const POLL_MS = 30;

/** @type {object | null} Identifies the task under way. */
let current = null;

/**
 * Starts a task and waits for its result. Gives null if it failed, was stopped, or was replaced by another.
 * @type {(label: string, command: string, fields?: object) => Promise<import("./connection.js").Reply | null>}
 */
export async function runTask(label, command, fields) {
  const task = (current = {});
  const started = performance.now();
  byId("busyText").textContent = label;
  try {
    await send(command, fields);
    while (current === task) {
      const reply = await send("taskResult");
      if (!reply.pending) return reply;
      if (current === task) byId("busy").hidden = performance.now() - started < ANNOUNCE_AFTER_MS;
      await new Promise(resolve => setTimeout(resolve, POLL_MS));
    }
  } catch (error) {
    reportError(/** @type {Error} */ (error));
  } finally {
    if (current === task) byId("busy").hidden = true;
  }
  return null;
}

export function stopTask() {
  current = null;
  byId("busy").hidden = true;
  send("stopTask");
}
