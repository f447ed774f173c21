// The WebSocket to life-play. `protocol/mod.rs` in life-session defines the commands, and answers each in order.

/** @typedef {{ payload: Uint8Array<ArrayBuffer>, [key: string]: any }} Reply */

/** The server's limit on a message, less some room for the command. */
export const MAX_PAYLOAD_BYTES = (32 << 20) - 1024;
const NEWLINE = 10;

const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
socket.binaryType = "arraybuffer";

/** @type {{ resolve: (reply: Reply) => void, reject: (error: Error) => void }[]} The commands with no reply yet. */
const waiting = [];

export const opened = new Promise(resolve => socket.addEventListener("open", resolve));
export const closed = new Promise(resolve => socket.addEventListener("close", resolve));

socket.addEventListener("message", event => {
  const bytes = new Uint8Array(event.data);
  const end = bytes.indexOf(NEWLINE);
  const fields = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const caller = waiting.shift();
  if ("error" in fields) caller?.reject(new Error(fields.error));
  else caller?.resolve({ ...fields, payload: bytes.subarray(end + 1) });
});

/** @type {(command: string, fields?: object, payload?: Uint8Array) => Promise<Reply>} */
export function send(command, fields = {}, payload = new Uint8Array()) {
  const line = new TextEncoder().encode(`${JSON.stringify({ command, ...fields })}\n`);
  const message = new Uint8Array(line.length + payload.length);
  message.set(line);
  message.set(payload, line.length);
  return new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    // Once the tool has ended there is no reply to wait for, and the page says so.
    if (socket.readyState === WebSocket.OPEN) socket.send(message);
  });
}
