// Computations that may take long, such as drawing a GIF. They run in the background, one of each queue at a time.

import { send } from "./connection.js";
import { byId, element, reportError } from "./dom.js";

/** A task that ends sooner than this is not announced, so that the message does not flash. */
const ANNOUNCE_AFTER_MS = 300;
/** The result is asked for at doubling intervals, from the first of these to the second. */
const FIRST_POLL_MS = 4;
const MAX_POLL_MS = 64;

/** @type {Map<string, object>} Identifies the task under way in each queue. */
const current = new Map();

/** @type {(queue: string) => void} */
export function stopTask(queue) {
  if (current.delete(queue)) send("stopTask", { queue }).catch(reportError);
}

/**
 * Starts a task and waits for its result. Gives null if it failed, was stopped, or was replaced by another of its queue.
 * With a label, the user is told of it and can stop it. `protocol/command.rs` lists the queues and subjects.
 * @type {(queue: string, work: object, subject: string, label?: string) => Promise<import("./connection.js").Reply | null>}
 */
export async function runTask(queue, work, subject, label) {
  const task = {};
  current.set(queue, task);
  const message = element("p", { textContent: `${label} `, className: "busy" });
  message.append(element("button", { textContent: "Stop", onclick: () => stopTask(queue) }));
  const timer = setTimeout(() => label && byId("messages").append(message), ANNOUNCE_AFTER_MS);
  try {
    await send("task", { queue, work, subject });
    for (let waitMs = FIRST_POLL_MS; current.get(queue) === task; waitMs = Math.min(2 * waitMs, MAX_POLL_MS)) {
      const reply = await send("taskResult", { queue });
      if (!reply.pending) return current.get(queue) === task ? reply : null;
      await new Promise(resolve => setTimeout(resolve, waitMs));
    }
  } catch (error) {
    if (current.get(queue) === task && !byId("ended").open) reportError(/** @type {Error} */ (error));
  } finally {
    if (current.get(queue) === task) current.delete(queue);
    clearTimeout(timer);
    message.remove();
  }
  return null;
}
