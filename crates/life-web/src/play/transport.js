// Carries messages to the session in life-play, over a WebSocket. `make web` replaces this file with static/transport.js.

/**
 * @typedef {object} Listener
 * @property {() => void} opened The session can be reached, for the first time or again.
 * @property {(reason: string) => void} lost It cannot be reached, and the replies that are due will never come.
 * @property {(reply: Uint8Array<ArrayBuffer>) => void} received
 */

const RETRY_MS = 1000;

/** Whether a life-play process holds the session. If not, it lives in the page. */
export const hasServer = true;

/** @type {(listener: Listener) => (message: Uint8Array<ArrayBuffer>) => void} Gives the function that sends. */
export function connect(listener) {
  /** @type {WebSocket} */
  let socket;
  function open() {
    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = listener.opened;
    socket.onmessage = event => listener.received(new Uint8Array(event.data));
    socket.onclose = () => {
      listener.lost("No connection to life-play. Trying again… If it has ended, its result is in the terminal.");
      setTimeout(open, RETRY_MS);
    };
  }
  open();
  return message => socket.send(message);
}
