// The panel of patterns: those that Discover has found, and the built-in ones.

import * as drawing from "./drawing.js";
import { send } from "./connection.js";
import { census, discover, isDiscovering, stopDiscovering } from "./discover.js";
import { byId, element, matchesSearch, reportError, setText, withCommas } from "./dom.js";
import { load } from "./files.js";
import { events, session } from "./state.js";
import { colours } from "./view.js";

/** @typedef {{ name: string, about: string, rule: string, hasOwnGrid: boolean, tiling: string, runs: number[][] }} Entry */
/** @typedef {import("./discover.js").Find} Find */

const THUMBNAIL_SIZE = [80, 60];
const THUMBNAIL_MARGIN_PX = 5;
const MAX_THUMBNAIL_CELL_PX = 11;
const THUMBNAIL_CAMERA = { angles: [30, 25], zoom: 1.2, pan: [0, 0] };
const MAX_SHOWN_FINDS = 150;

/** @type {Entry[]} */
let builtIn = [];
/** @type {WeakMap<Entry, HTMLElement>} */
let buttons = new WeakMap();

/** @type {(entry: Entry) => HTMLCanvasElement} A run is `[x, y, z, length, state]`. */
function thumbnail({ tiling, runs }) {
  const canvas = element("canvas");
  const surface = drawing.beginDrawing(canvas, colours(), THUMBNAIL_SIZE);
  if (runs.length === 0) return canvas;
  const cells = runs.flatMap(([x, y, z, length]) => Array.from({ length }, (_, offset) => [x + offset, y, z]));
  const corner = [0, 1, 2].map(axis => Math.min(...cells.map(cell => cell[axis])));
  const sides = corner.map((first, axis) => Math.max(...cells.map(cell => cell[axis])) - first + 1);
  if (tiling === "cubes") {
    const fromCorner = cells.map(cell => cell.map((coordinate, axis) => coordinate - corner[axis]));
    drawing.drawCubes(surface, new drawing.CubeView(sides, THUMBNAIL_CAMERA, surface), fromCorner);
    return canvas;
  }
  const shapes = session.tilings[tiling];
  const room = THUMBNAIL_SIZE.map(side => side - 2 * THUMBNAIL_MARGIN_PX);
  const camera = drawing.fitCamera(shapes, [corner[0], corner[1], sides[0], sides[1]], room, MAX_THUMBNAIL_CELL_PX);
  drawing.drawCells(surface, new drawing.FlatView(shapes, camera, surface), true, visit => {
    for (const [x, y, , length, state] of runs) visit(x, y, length, state);
  });
  return canvas;
}

/** @type {(entry: Entry | Find) => HTMLElement} */
function entryButton(entry) {
  let button = buttons.get(entry);
  if (!button) {
    button = /** @type {HTMLElement} */ (element("button", { title: `${entry.about}\nRule: ${entry.rule}` }));
    button.append(thumbnail(entry), element("span", { textContent: entry.name }), element("small"));
    const source = "rle" in entry ? new Blob([entry.rle]) : entry.name;
    button.onclick = () => load(source, entry.hasOwnGrid || entry.rule !== session.rule.text);
    buttons.set(entry, button);
  }
  if ("count" in entry) setText(/** @type {Node} */ (button.lastChild), entry.count === 1 ? "once" : `${withCommas(entry.count)} times`);
  return button;
}

/** @type {(entry: Entry) => boolean} */
const isWanted = ({ name, about, rule, tiling }) => matchesSearch(`${name} ${about} ${rule} ${tiling}`, byId("search").value);

function showFinds() {
  const { soups, finds } = census();
  setText(byId("discover"), isDiscovering() ? "Stop" : soups > 0 ? "Discover more" : "Discover");
  const rarestFirst = [...finds.values()].filter(isWanted).sort((a, b) => a.count - b.count || b.runs.length - a.runs.length);
  const total = `${withCommas(finds.size)} found in ${withCommas(soups)} random starts, rarest first.`;
  const invitation = isDiscovering() ? "Running random starts…" : "Find this rule's still lifes, oscillators and spaceships.";
  setText(byId("discoverNote"), soups > 0 ? total : invitation);
  // A list that moved under the pointer would turn a click into one on another pattern.
  if (!isDiscovering() || !byId("finds").matches(":hover:has(*)") || matchMedia("(hover: none)").matches) {
    byId("finds").replaceChildren(...rarestFirst.slice(0, MAX_SHOWN_FINDS).map(entryButton));
  }
}

function showEntries() {
  const shown = builtIn.filter(isWanted);
  byId("library").replaceChildren(...shown.map(entryButton));
  const hasAllRules = byId("allRules").checked;
  const usage = hasAllRules ? "A pattern of another rule replaces yours." : "Click a pattern to add it, then drag it into place.";
  const absence = byId("search").value ? "No built-in pattern matches." : "This rule has no built-in pattern. Try Discover.";
  byId("libraryNote").textContent = shown.length > 0 ? usage : absence;
  showFinds();
}

/** Lists the patterns, if their panel is open. */
async function showLibrary() {
  if (byId("libraryPanel").hidden || !session.rule) return;
  builtIn = (await send("library", { allRules: byId("allRules").checked }).catch(reportError))?.patterns ?? [];
  buttons = new WeakMap();
  showEntries();
}

export function setUpLibrary() {
  byId("search").oninput = showEntries;
  byId("allRules").onchange = showLibrary;
  byId("discover").onclick = () => (isDiscovering() ? stopDiscovering() : discover());
  events.addEventListener("discovery", showFinds);
  events.addEventListener("rule", showLibrary);
  events.addEventListener("panel", showLibrary);
  drawing.darkScheme.addEventListener("change", showLibrary);
}
