// Keeps the work of a page that has no server in IndexedDB, so that it survives a reload.
//
// Each visit stores under a key of its own, so two tabs never overwrite each other. A tab that is reloaded takes up what
// it stored last, and a new tab takes up the newest work of any.

import { send } from "./connection.js";
import { notify } from "./dom.js";
import { coalesced } from "./frames.js";
import { events, session, settings } from "./state.js";

/** @typedef {{ version: number, time: number, stream: Uint8Array, speed: number, isRunning: boolean, unplacedCells?: number }} Work */

const VERSION = 1;
const STORE = "work";
const MAX_RECORDS = 16;
/** A running pattern is stored this often, or less often if that would take over a twentieth of the time. */
const RUNNING_INTERVAL_MS = 2000;
const RUNNING_INTERVALS_PER_STORE = 20;

const key = `${Date.now()} ${Math.random()}`;

/** @type {(request: IDBRequest) => Promise<any>} */
const resultOf = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @type {() => Promise<IDBDatabase>} */
function openDatabase() {
  const request = indexedDB.open(`life-play ${location.pathname.replace(/index\.html$/, "")}`);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("time", "time");
  return resultOf(request);
}

/** @type {(database: IDBDatabase) => Promise<boolean>} */
async function resume(database) {
  const store = database.transaction(STORE, "readwrite").objectStore(STORE);
  /** @type {string[]} */
  const oldestFirst = await resultOf(store.index("time").getAllKeys());
  const chosen = oldestFirst.find(own => own === settings.workKey) ?? oldestFirst.at(-1);
  for (const old of oldestFirst.slice(0, -MAX_RECORDS)) if (old !== chosen) store.delete(old);
  /** @type {Work | undefined} */
  const work = chosen && await resultOf(store.get(chosen));
  if (!work || work.version !== VERSION) return false;
  await send("resume", {}, work.stream);
  await send("speed", { level: work.speed });
  if (work.isRunning) await send("run");
  if (work.unplacedCells) notify(`the selection has ended, so its cells that did not fit the grid are gone: ${work.unplacedCells}`);
  return true;
}

/** @type {(database: IDBDatabase) => void} */
function storeChanges(database) {
  let stored = "";
  let nextRunningStore = 0;
  const store = coalesced(async () => {
    const started = performance.now();
    const { speed, isRunning, unplacedCells } = session.status;
    try {
      const stream = (await send("store")).payload.slice();
      const transaction = database.transaction(STORE, "readwrite");
      transaction.objectStore(STORE).put({ version: VERSION, time: Date.now(), stream, speed, isRunning, unplacedCells }, key);
      transaction.commit();
      settings.workKey = key;
      await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    } catch {
      notify("this browser could not store the pattern, so a reload would lose it; save it under Files", true);
    }
    const now = performance.now();
    nextRunningStore = now + Math.max(RUNNING_INTERVAL_MS, RUNNING_INTERVALS_PER_STORE * (now - started));
  });
  events.addEventListener("frame", () => {
    const { editCount, version, speed, isRunning } = session.status;
    const state = String([editCount, speed, isRunning || version]);
    // The first screen is nobody's work, and must not become the newest.
    if (editCount === 0 || (state === stored && (!isRunning || performance.now() < nextRunningStore))) return;
    stored = state;
    nextRunningStore = Infinity;
    store();
  });
}

/** Takes up the stored work, and stores every change from now on. Gives whether there was any. */
export async function setUpStorage() {
  try {
    const database = await openDatabase();
    storeChanges(database);
    return await resume(database);
  } catch {
    notify("this browser has kept no work from before, and may not keep any; save yours under Files", true);
    return false;
  }
}
