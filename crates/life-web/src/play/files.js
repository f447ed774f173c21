// Patterns coming in and going out: files, the clipboard and the library.

import { darkScheme, pointerPosition } from "./drawing.js";
import { board, middleCell, reveal } from "./camera.js";
import { MAX_PAYLOAD_BYTES } from "./connection.js";
import { byId, element, notify, reportError } from "./dom.js";
import { perform, refit, showCameraChange } from "./frames.js";
import { overlay, session, settings } from "./state.js";
import { runTask } from "./tasks.js";
import { chooseTool, toPoint } from "./tools.js";
import { pointedCell } from "./view.js";

/** The browser has long since started a download by then. */
const DOWNLOAD_LIFETIME_MS = 60_000;

/**
 * Adds a built-in pattern or the bytes of a file to the grid, or with `replaces` starts again from it. Gives whether it did.
 * @type {(source: string | Blob, replaces: boolean) => Promise<boolean>}
 */
export async function load(source, replaces) {
  const isBuiltIn = typeof source === "string";
  if (!isBuiltIn && source.size > MAX_PAYLOAD_BYTES) {
    notify("the page opens files of up to 32 MB; name a larger one when you start life-play", true);
    return false;
  }
  const cell = replaces ? null : overlay.cursor ?? pointedCell() ?? middleCell();
  const bytes = isBuiltIn ? undefined : new Uint8Array(await source.arrayBuffer());
  const reply = await perform("load", { name: isBuiltIn ? source : null, at: cell && toPoint(cell) }, bytes);
  if (cell && reply?.isPlaced) {
    chooseTool("select");
    if (overlay.cursor) reveal(cell);
    showCameraChange();
  } else if (reply) {
    refit();
  }
  return Boolean(reply);
}

/** @type {(text: Promise<string | Uint8Array<ArrayBuffer>>) => Promise<boolean>} Gives whether the text reached the clipboard. */
export async function writeClipboard(text) {
  const blob = text.then(content => new Blob([content], { type: "text/plain" }));
  try {
    // Safari allows the write only during the click, so it gets a promise of the text.
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    return true;
  } catch (error) {
    reportError(/** @type {Error} */ (error));
    return false;
  }
}

/** @type {(subject: string) => Promise<Uint8Array<ArrayBuffer>>} The pattern or the selection as text, to be copied. */
export async function textOf(subject) {
  const reply = await runTask("copy", { kind: "text" }, subject, "Copying…");
  if (!reply) throw new Error("nothing was copied");
  return reply.payload;
}

/** @type {(cuts: boolean) => Promise<void>} Copies the selection, or else the whole pattern. */
export async function copy(cuts) {
  if (!await writeClipboard(textOf("selection"))) return;
  if (cuts) perform("clearSelection");
  else notify("copied");
}

export const paste = () => navigator.clipboard.readText().then(text => load(new Blob([text]), false), reportError);

/** @type {(queue: string, work: object, subject: string) => Promise<void>} The queue is also the usual extension. */
async function save(queue, work, subject) {
  const name = (session.status.name ?? "pattern").replace(/\.(rle|mc)$/, "");
  const button = byId(`save${queue[0].toUpperCase()}${queue.slice(1)}`);
  if (button.disabled) return;
  button.disabled = true;
  const reply = await runTask(queue, work, subject, `Saving ${queue.toUpperCase()}…`);
  button.disabled = false;
  if (!reply) return;
  if (reply.extension === "mc") notify("the pattern is too large for RLE, so it was saved as macrocell");
  const href = URL.createObjectURL(new Blob([reply.payload]));
  element("a", { href, download: `${name}.${reply.extension ?? queue}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME_MS);
}

/** @type {(frames: number | null) => object} */
const picture = frames => ({ kind: "picture", frames, isDark: darkScheme.matches, angles: settings.cubeCamera.angles });

export const saveRle = () => save("rle", { kind: "text" }, "pattern");
export const savePng = () => save("png", picture(null), "selection");
export const saveGif = () => byId("frames").reportValidity() && save("gif", picture(byId("frames").valueAsNumber), "selection");

export function setUpFiles() {
  byId("file").onchange = async () => {
    await load(byId("file").files[0], true);
    // Without this, choosing the same file again would do nothing.
    byId("file").value = "";
  };
  addEventListener("dragover", event => event.preventDefault());
  addEventListener("drop", event => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    overlay.pointer = event.target === board ? pointerPosition(board, event) : null;
    load(file ?? new Blob([event.dataTransfer?.getData("text") ?? ""]), Boolean(file));
  });
  document.addEventListener("paste", event => {
    if (document.activeElement?.matches("input")) return;
    const text = event.clipboardData?.getData("text");
    load(text ? new Blob([text]) : event.clipboardData?.files[0] ?? new Blob(), false);
  });
}
