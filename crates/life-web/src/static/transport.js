// Carries messages to the session in a Web Worker. It has the exports of play/transport.js, whose place it takes.

export const hasServer = false;

/**
 * @param {{ opened: () => void, lost: (reason: string) => void, received: (reply: Uint8Array<ArrayBuffer>) => void }} listener
 * @returns {(message: Uint8Array<ArrayBuffer>) => void}
 */
export function connect(listener) {
  const worker = new Worker("session-worker.js", { type: "module" });
  worker.onmessage = ({ data }) => {
    if (data.isReady) listener.opened();
    else if (data.failure) listener.lost(data.failure);
    else listener.received(data);
  };
  worker.onerror = () => listener.lost("The engine has stopped, perhaps for lack of memory. Reload the page to go on.");
  return message => worker.postMessage(message, [message.buffer]);
}
