// Patterns coming in and going out: files, the clipboard and the library.

import { darkScheme } from "./drawing.js";
import { middleCell } from "./camera.js";
import { MAX_PAYLOAD_BYTES } from "./connection.js";
import { byId, element, notify, reportError } from "./dom.js";
import { perform, refit } from "./frames.js";
import { overlay, session, settings } from "./state.js";
import { runTask } from "./tasks.js";
import { chooseTool, toPoint } from "./tools.js";

/** The browser has long since started a download by then. */
const DOWNLOAD_LIFETIME_MS = 60_000;

/**
 * Adds a built-in pattern or the bytes of a file to the grid, or with `replaces` starts again from it.
 * @type {(source: string | Blob, replaces: boolean) => Promise<void>}
 */
export async function load(source, replaces) {
  const isBuiltIn = typeof source === "string";
  if (!isBuiltIn && source.size > MAX_PAYLOAD_BYTES) {
    return notify("the page opens files of up to 32 MB; give a larger one to life-play as an operand", true);
  }
  const at = replaces ? null : toPoint(overlay.cursor ?? middleCell());
  const bytes = isBuiltIn ? undefined : new Uint8Array(await source.arrayBuffer());
  const reply = await perform("load", { name: isBuiltIn ? source : null, at }, bytes);
  if (reply?.isPlaced) chooseTool("select");
  else if (reply) refit();
}

/** @type {(cuts: boolean) => Promise<void>} Copies the selection, or else the whole pattern. */
export async function copy(cuts) {
  const text = runTask("Copying…", "text", { whole: false }).then(reply => {
    if (!reply) throw new Error("nothing was copied");
    return new Blob([reply.payload], { type: "text/plain" });
  });
  try {
    // Safari allows the write only during the click, so it gets a promise of the text.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    if (cuts) perform("clear");
    else notify("copied as RLE");
  } catch (error) {
    reportError(/** @type {Error} */ (error));
  }
}

export const paste = () => navigator.clipboard.readText().then(text => load(new Blob([text]), false), reportError);

/** @type {(extension: string, command: string, fields: object) => Promise<void>} */
async function save(extension, command, fields) {
  const name = session.status.name ?? "pattern";
  const reply = await runTask("Saving…", command, fields);
  if (!reply) return;
  const href = URL.createObjectURL(new Blob([reply.payload]));
  element("a", { href, download: `${name.replace(/\.rle$/, "")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME_MS);
}

/** @type {(frames: number | null) => object} */
const picture = frames => ({ frames, isDark: darkScheme.matches, angles: settings.cubeCamera.angles });

export const saveRle = () => save("rle", "text", { whole: true });
export const savePng = () => save("png", "picture", picture(null));
export const saveGif = () => save("gif", "picture", picture(Math.max(Math.round(byId("frames").valueAsNumber) || 0, 0)));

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
    load(file ?? new Blob([event.dataTransfer?.getData("text") ?? ""]), Boolean(file));
  });
  document.addEventListener("paste", event => {
    if (document.activeElement?.matches("input")) return;
    const text = event.clipboardData?.getData("text");
    load(text ? new Blob([text]) : event.clipboardData?.files[0] ?? new Blob(), false);
  });
}
