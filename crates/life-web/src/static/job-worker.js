// A Web Worker that does jobs for the session. Its first message is the compiled module, and each later one is a job.

// @ts-expect-error `make web` generates this module.
import { WebExecutor, initSync } from "./life_wasm.js";

onmessage = ({ data: module }) => {
  initSync({ module });
  const executor = WebExecutor.create();
  onmessage = ({ data: job }) => {
    const outcome = executor.run(job);
    postMessage(outcome, { transfer: [outcome.buffer] });
  };
};
