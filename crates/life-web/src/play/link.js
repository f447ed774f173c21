// Links that hold a pattern in their fragment, which a browser never sends to the server.
//
// | Key | Value |
// |---|---|
// | v | the version of this format, 1 |
// | data | the RLE with its rule and grid, deflated, in base64url |
// | pattern, rule | in place of `data`, the name of a built-in pattern, or a rule whose start is to run |
// | view | the middle, width and height of what is in view, in cell sides; without it the pattern is fitted |
// | angles | the yaw and pitch of a 3D pattern |
// | speed, run, follow | the level of speed, and 1 to start running or to follow the pattern |

import { isBounded, viewArea, viewedArea } from "./camera.js";
import { send } from "./connection.js";
import { byId, notify, reportError } from "./dom.js";
import { textOf, writeClipboard } from "./files.js";
import { is3d, isEmbedded, session, settings } from "./state.js";

const VERSION = "1";
/** The most text in a link, once it is unpacked. `files.rs` in life-session has the same limit. */
const MAX_TEXT_BYTES = 1 << 20;
const TOO_LARGE = "the pattern is too large for a link: the limit is 1 MiB of RLE";
const DAMAGED = "the link is damaged or has been cut short";

/** @type {(text: Uint8Array<ArrayBuffer>) => Promise<string>} */
async function pack(text) {
  const deflated = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), byte => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @type {(data: string) => Promise<Uint8Array>} Stops at the limit, because a short link can unpack to a great deal. */
async function unpack(data) {
  const chunks = [];
  let length = 0;
  try {
    const deflated = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), character => character.charCodeAt(0));
    const reader = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let chunk; length <= MAX_TEXT_BYTES && (chunk = (await reader.read()).value); length += chunk.length) chunks.push(chunk);
  } catch {
    throw new Error(DAMAGED);
  }
  if (length > MAX_TEXT_BYTES) throw new Error(TOO_LARGE);
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

async function currentLink() {
  const text = await textOf("pattern");
  if (text.length > MAX_TEXT_BYTES) throw new Error(TOO_LARGE);
  await send("checkLink", {}, text);
  const rounded = (/** @type {number[]} */ numbers) => numbers.map(number => Number(number.toFixed(2))).join(",");
  const fields = [`v=${VERSION}`, `speed=${session.status.speed}`];
  if (session.status.isRunning) fields.push("run=1");
  if (settings.followsPattern) fields.push("follow=1");
  if (!(settings.isFitted && isBounded())) fields.push(`view=${rounded(viewedArea())}`);
  if (is3d()) fields.push(`angles=${rounded(settings.cubeCamera.angles)}`);
  // The data goes last, so that its checksum notices a link that has been cut short.
  return `${location.origin}${location.pathname}#${fields.join("&")}&data=${await pack(text)}`;
}

export async function share() {
  if (await writeClipboard(currentLink())) notify("a link to this pattern has been copied");
}

export async function copyEmbedCode() {
  const tag = currentLink().then(link => {
    const source = link.replace("#", "?embed#").replaceAll("&", "&amp;");
    return `<iframe src="${source}" width="480" height="400" title="A cellular automaton" style="border: 0"></iframe>`;
  });
  if (await writeClipboard(tag)) notify("the HTML for a small player has been copied");
}

/** @type {(text: string | null, count: number) => number[] | null} */
function parseNumbers(text, count) {
  const numbers = text?.split(",").map(Number) ?? [];
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

/** @type {(fields: URLSearchParams) => Promise<void>} */
async function loadPattern(fields) {
  if ((fields.get("v") ?? VERSION) !== VERSION) throw new Error("the link is from a later version of this page");
  const data = fields.get("data");
  if (data !== null) {
    const text = await unpack(data);
    await send("checkLink", {}, text);
    await send("load", { name: null, at: null }, text);
  } else if (fields.has("pattern")) {
    await send("load", { name: fields.get("pattern"), at: null });
  } else if (fields.has("rule")) {
    await send("start", { name: fields.get("rule"), isUpright: innerHeight > innerWidth });
  } else {
    throw new Error(DAMAGED);
  }
}

/** @type {() => Promise<"fit" | "keep" | null>} Opens the link in the address, if there is one. Gives what the camera should do. */
export async function openLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  byId("openFull").href = location.pathname + location.hash;
  if (!["v", "data", "pattern", "rule"].some(key => fields.has(key))) return null;
  try {
    await loadPattern(fields);
  } catch (error) {
    reportError(/** @type {Error} */ (error));
    return null;
  }
  // From now on a reload must bring back the user's work, and not the link.
  if (!isEmbedded) history.replaceState(null, "", location.pathname + location.search);
  const [level] = parseNumbers(fields.get("speed"), 1) ?? [];
  if (Number.isInteger(level) && level >= 0 && level < 1000) await send("speed", { level });
  if (fields.has("run")) await send(fields.get("run") === "1" ? "run" : "pause");
  settings.followsPattern = fields.get("follow") === "1";
  settings.cubeCamera.angles = parseNumbers(fields.get("angles"), 2) ?? settings.cubeCamera.angles;
  const area = parseNumbers(fields.get("view"), 4);
  if (!area || Math.min(area[2], area[3]) <= 0) return "fit";
  viewArea(area);
  return "keep";
}
