// The workers that do the session's jobs. life-wasm calls the last four functions.
//
// A worker that is computing hears no message, so the only way to stop it is to end it. Starting another takes time,
// and most jobs that are abandoned are nearly done, so each gets a moment to finish before its worker is ended.

const GRACE_MS = 100;
const MAX_IDLE_WORKERS = 3;
/** A worker never gives memory back, so one that has been idle this long is ended. */
const IDLE_MS = 30_000;
const FAILURE = new TextEncoder().encode('{"error":"the computation failed, perhaps for lack of memory"}\n');

/** @typedef {{ worker: Worker, isBusy: boolean, hasFailed: boolean, outcome?: Uint8Array, timer?: number }} Member */

/** @type {WebAssembly.Module} */
let compiledModule;
/** @type {Map<number, Member>} The workers that the session holds, by id. */
const held = new Map();
/** @type {Set<Member>} */
const idle = new Set();
let lastId = 0;

/** @type {(module: WebAssembly.Module) => void} */
export function setUpPool(module) {
  compiledModule = module;
}

/** @type {() => Member} */
function startMember() {
  const worker = new Worker("job-worker.js", { type: "module" });
  const member = { worker, isBusy: false, hasFailed: false };
  worker.postMessage(compiledModule);
  worker.onerror = event => {
    // Otherwise the error would be passed on as one of the session's own worker.
    event.preventDefault();
    Object.assign(member, { isBusy: false, hasFailed: true });
  };
  return member;
}

/** @type {(member: Member, delayMs: number) => void} */
function endAfter(member, delayMs) {
  clearTimeout(member.timer);
  member.timer = setTimeout(() => {
    idle.delete(member);
    member.worker.terminate();
  }, delayMs);
}

/** @type {(member: Member) => void} */
function makeIdle(member) {
  const isKept = !member.hasFailed && idle.size < MAX_IDLE_WORKERS;
  if (isKept) idle.add(Object.assign(member, { isBusy: false, outcome: undefined }));
  endAfter(member, isKept ? IDLE_MS : 0);
}

export function acquireWorker() {
  const [member = startMember()] = idle;
  idle.delete(member);
  clearTimeout(member.timer);
  member.worker.onmessage = ({ data }) => Object.assign(member, { isBusy: false, outcome: data });
  held.set(++lastId, member);
  return lastId;
}

/** @type {(id: number) => Member} */
const memberOf = id => /** @type {Member} */ (held.get(id));

/** @type {(id: number, job: Uint8Array<ArrayBuffer>) => void} */
export function postJob(id, job) {
  memberOf(id).isBusy = true;
  memberOf(id).worker.postMessage(job, [job.buffer]);
}

/** @type {(id: number) => Uint8Array | undefined} */
export function takeOutcome(id) {
  const { outcome, hasFailed } = memberOf(id);
  memberOf(id).outcome = undefined;
  return hasFailed ? FAILURE : outcome;
}

/** @type {(id: number) => void} */
export function releaseWorker(id) {
  const member = memberOf(id);
  held.delete(id);
  if (!member.isBusy) return makeIdle(member);
  member.worker.onmessage = () => makeIdle(member);
  endAfter(member, GRACE_MS);
}
