// The panel of built-in patterns.

import * as drawing from "./drawing.js";
import { send } from "./connection.js";
import { byId, element } from "./dom.js";
import { load } from "./files.js";
import { events, session } from "./state.js";
import { colours } from "./view.js";

/** @typedef {{ name: string, about: string, rule: string, tiling: string, runs: number[][] }} Entry */

const THUMBNAIL_SIZE = [80, 60];
const THUMBNAIL_MARGIN_PX = 5;
const MAX_THUMBNAIL_CELL_PX = 11;
const THUMBNAIL_CAMERA = { angles: [30, 25], zoom: 1.2, pan: [0, 0] };

/** @type {Entry[]} */
let entries = [];

/** @type {(entry: Entry) => HTMLCanvasElement} A run is `[x, y, z, length, state]`. */
function thumbnail({ tiling, runs }) {
  const canvas = element("canvas");
  const surface = drawing.beginDrawing(canvas, colours(), THUMBNAIL_SIZE);
  const cells = runs.flatMap(([x, y, z, length]) => Array.from({ length }, (_, offset) => [x + offset, y, z]));
  const corner = [0, 1, 2].map(axis => Math.min(...cells.map(cell => cell[axis])));
  const sides = corner.map((first, axis) => Math.max(...cells.map(cell => cell[axis])) - first + 1);
  if (tiling === "cubes") {
    const fromCorner = cells.map(cell => cell.map((coordinate, axis) => coordinate - corner[axis]));
    drawing.drawCubes(surface, new drawing.CubeView(sides, THUMBNAIL_CAMERA, surface), fromCorner);
    return canvas;
  }
  const shapes = session.constants.tilings[tiling];
  const room = THUMBNAIL_SIZE.map(side => side - 2 * THUMBNAIL_MARGIN_PX);
  const camera = drawing.fitCamera(shapes, [corner[0], corner[1], sides[0], sides[1]], room, MAX_THUMBNAIL_CELL_PX);
  drawing.drawCells(surface, new drawing.FlatView(shapes, camera, surface), true, visit => {
    for (const [x, y, , length, state] of runs) visit(x, y, length, state);
  });
  return canvas;
}

/** @type {(entry: Entry) => HTMLElement} */
function entryButton(entry) {
  const button = element("button", { title: `${entry.about}\nRule: ${entry.rule}` });
  button.append(thumbnail(entry), entry.name);
  button.onclick = () => load(entry.name, entry.rule !== session.rule.text);
  return button;
}

function showEntries() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const shown = entries.filter(({ name, about, rule, tiling }) => {
    const text = `${name} ${about} ${rule} ${tiling}`.toLowerCase();
    return words.every((/** @type {string} */ word) => text.includes(word));
  });
  byId("library").replaceChildren(...shown.map(entryButton));
  const hasAllRules = byId("allRules").checked;
  const usage = hasAllRules ? "A pattern of another rule replaces yours." : "Click a pattern to add it, then drag it into place.";
  const absence = hasAllRules ? "No pattern matches." : "No such pattern for this rule. Try All rules.";
  byId("libraryNote").textContent = shown.length > 0 ? usage : absence;
}

/** Lists the patterns, if their panel is open. */
export async function showLibrary() {
  if (byId("libraryPanel").hidden || !session.rule) return;
  entries = (await send("library", { allRules: byId("allRules").checked })).patterns;
  showEntries();
}

export function setUpLibrary() {
  byId("search").oninput = showEntries;
  byId("allRules").onchange = showLibrary;
  events.addEventListener("rule", showLibrary);
  drawing.darkScheme.addEventListener("change", showLibrary);
}
