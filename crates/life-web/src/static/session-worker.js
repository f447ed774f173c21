// The Web Worker that holds the session and answers the page's commands.

// @ts-expect-error `make web` generates this module.
import init, { WebSession } from "./life_wasm.js";
import { setUpPool } from "./job-pool.js";

try {
  const response = await fetch("life_wasm_bg.wasm");
  const module = await WebAssembly.compile(await response.arrayBuffer());
  setUpPool(module);
  await init({ module_or_path: module });
  const session = new WebSession();
  onmessage = ({ data }) => {
    const reply = session.answer(data);
    postMessage(reply, { transfer: [reply.buffer] });
  };
  postMessage({ isReady: true });
} catch (error) {
  postMessage({ failure: `The engine could not be loaded. It needs a browser with WebAssembly SIMD. (${error})` });
}
