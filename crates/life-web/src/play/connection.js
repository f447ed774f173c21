// Sends commands to the session. `protocol/command.rs` in life-session lists them, and each is answered in order.

import { byId, notify } from "./dom.js";
import { connect } from "./transport.js";

/** @typedef {{ payload: Uint8Array<ArrayBuffer>, [key: string]: any }} Reply */

/** After one of these, a notice about the cells is no longer true. */
const REPLACING_COMMANDS = ["undo", "redo", "load", "start"];

/** The server's limit on a message, less some room for the command. */
export const MAX_PAYLOAD_BYTES = (32 << 20) - 1024;
const NEWLINE = 10;

/** The error of a command that could not reach the session. A banner already says so. */
export class ConnectionError extends Error {
  message = "that was not done, as there is no connection";
}

/** @type {{ resolve: (reply: Reply) => void, reject: (error: Error) => void }[]} The commands with no reply yet. */
const waiting = [];
let isOpen = false;

/** Has the event "open" whenever the session has come within reach. */
export const connection = new EventTarget();
export const opened = new Promise(resolve => connection.addEventListener("open", resolve));

const post = connect({
  opened() {
    isOpen = true;
    byId("offline").textContent = "";
    connection.dispatchEvent(new Event("open"));
  },
  lost(reason) {
    isOpen = false;
    if (!byId("ended").open) byId("offline").textContent = reason;
    for (const caller of waiting.splice(0)) caller.reject(new ConnectionError());
  },
  received(bytes) {
    const end = bytes.indexOf(NEWLINE);
    const fields = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))) ?? {};
    const caller = waiting.shift();
    if (fields.notice) notify(fields.notice);
    if ("error" in fields) caller?.reject(new Error(fields.error));
    else caller?.resolve({ ...fields, payload: bytes.subarray(end + 1) });
  },
});

/** @type {(command: string, fields?: object, payload?: Uint8Array) => Promise<Reply>} */
export function send(command, fields = {}, payload = new Uint8Array()) {
  if (!isOpen) return Promise.reject(new ConnectionError());
  if (REPLACING_COMMANDS.includes(command)) notify("");
  const line = new TextEncoder().encode(`${JSON.stringify({ command, ...fields })}\n`);
  const message = new Uint8Array(line.length + payload.length);
  message.set(line);
  message.set(payload, line.length);
  post(message);
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}
