// The gallery of named rules. Each picture is computed from the rule's start when it is scrolled into view.

import * as drawing from "./drawing.js";
import { board } from "./camera.js";
import { send } from "./connection.js";
import { all, asSentence, byId, element, matchesSearch, setPressed } from "./dom.js";
import { drawDots } from "./dots.js";
import { coalesced, perform, refit } from "./frames.js";
import { drawSolid } from "./solid.js";
import { events, session, settings, unpackCells } from "./state.js";
import { runTask } from "./tasks.js";

/** @typedef {{ name: string, names: string[], text: string, family: string, tiling: string }} NamedRule */

/** @type {Record<string, string[]>} The title, the rule on the cover and a description of each group, by family or tiling. */
const GROUPS = {
  "Life-like": ["Life-like", "Life", "A cell is born or survives by the number of its live neighbours."],
  cyclic: ["Cyclic", "Cyclic spirals", "Each colour is eaten by the next one round a cycle."],
  Generations: ["Generations", "Frozen spirals", "A dying cell fades through several states, and blocks its place meanwhile."],
  "Larger than Life": ["Larger than Life", "Bugsmovie", "A cell counts its neighbours over a wide square."],
  hexagons: ["Hexagons", "HexLife", "Each cell has six neighbours."],
  triangles: ["Triangles", "Bays 4546", "Each cell has twelve neighbours, which touch a side or a corner."],
  pentagons: ["Pentagons", "Bays pentagonal", "The Cairo tiling, in which each cell has seven neighbours."],
  cubes: ["Three dimensions", "Bays 6855", "Carter Bays's rules for cubes. Drag the form to turn it."],
  User: ["Averaging", "Hodge", "MCell's user rules, most of which average many states."],
  "Weighted Life": ["Weighted Life", "Frost N", "Each neighbour counts with a weight of its own."],
  "1D binary": ["1D binary", "Rule 30", "One row of cells. Each generation is drawn under the last."],
  "1D totalistic": ["1D totalistic", "Walls", "One row of cells, which count their neighbours."],
  "Neumann binary": ["Neumann binary", "Fredkin3", "A full table for a cell and the four beside it."],
  "rule table": ["Rule tables", "Balloons", "A table gives the next state for each state and count."],
  Margolus: ["Margolus", "Critters", "Blocks of 2×2 cells change together, as in gases and billiards."],
  "General binary": ["General binary", "Springski", "Birth and survival depend on which neighbours are alive."],
  Vote: ["Vote", "Vote 4-5", "A cell follows the vote of the nine cells around it."],
  isotropic: ["Isotropic", "tlife", "Like Life, but the arrangement of the neighbours matters."],
  "rule file": ["WireWorld", "WireWorld", "Pulses run along wires."],
};
const PICTURE_SIZE = [152, 96];
/** @type {Record<string, number>} The least size of a cell in a picture. What does not fit is cut off. */
const MIN_CELL_PX = { squares: 1.5, line: 1.5, hexagons: 7, triangles: 10, pentagons: 7 };
const MAX_CELL_PX = 12;
const CUBE_CAMERA = { angles: [30, 25], zoom: 1.15, pan: [0, 0] };

/** @type {NamedRule[]} */
let rules = [];
/** @type {string | null} */
let openGroup = null;
/** @type {Map<string, import("./connection.js").Reply>} */
const previews = new Map();
/** @type {Map<Element, NamedRule>} */
const pictures = new Map();
/** @type {Set<Element>} The pictures that are in view and not yet drawn. */
const wanted = new Set();

/** @type {(rule: NamedRule) => string} */
const groupOf = ({ family, tiling }) => (tiling === "squares" || tiling === "line" ? family : tiling);

/** @type {(name: string) => string} */
export const withoutPrefix = name => name.replace(/^[a-z0-9-]+:/, "");

/** @type {(name: string | null) => Promise<boolean>} Runs the start of a named rule, or of the current one. */
export async function runStart(name) {
  const isStarted = await perform("start", { name, isUpright: board.clientHeight > 1.2 * board.clientWidth });
  if (isStarted) {
    settings.followsPattern = false;
    refit();
  }
  return Boolean(isStarted);
}

/** @type {(dots: import("./state.js").Dots) => number[]} The live dot that is nearest to the mean position of them all. */
function busiestCell({ rect: { left, top, width }, bytes }) {
  const live = [...bytes.keys()].filter(index => bytes[index]).map(index => [left + index % width, top + Math.floor(index / width)]);
  const [x, y] = [0, 1].map(axis => live.reduce((sum, cell) => sum + cell[axis], 0) / live.length);
  const distance = (/** @type {number[]} */ cell) => Math.hypot(cell[0] - x, cell[1] - y);
  return live.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best), live[0] ?? [0, 0]);
}

/** @type {(canvas: any, rule: NamedRule, preview: import("./connection.js").Reply) => void} The dark colours suit small pictures best. */
function drawPicture(canvas, rule, preview) {
  const surface = drawing.beginDrawing(canvas, preview.colours.dark, PICTURE_SIZE);
  const { dots, cubes } = unpackCells(preview, preview.rect, preview.payload);
  const { left, top, width, height } = dots.rect;
  if (cubes) {
    drawSolid(surface, CUBE_CAMERA, cubes.positions.length > 300 ? cubes : { corner: [0, 0, 0], sides: [width, width, width] }, cubes);
    return;
  }
  const tiling = session.tilings[rule.tiling];
  const camera = drawing.fitCamera(tiling, [left, top, width, height], PICTURE_SIZE, MAX_CELL_PX);
  camera.cellPx = Math.max(camera.cellPx, MIN_CELL_PX[rule.tiling] * (width > 200 && height > 100 ? 0.66 : 1));
  if (camera.cellPx > MIN_CELL_PX.squares && rule.tiling !== "squares") camera.centre = drawing.planePosition(tiling, .../** @type {[number, number]} */ (busiestCell(dots)));
  const view = new drawing.FlatView(tiling, camera, surface);
  drawDots(surface, view, dots, !view.isSquare);
  if (!view.isSquare) drawing.drawGridLines(surface, view, view.visibleCells());
}

const drawWanted = coalesced(async () => {
  for (const canvas of wanted) {
    const rule = pictures.get(canvas);
    const preview = rule && (previews.get(rule.name) ?? await runTask("gallery", { kind: "preview", name: rule.name }, "rule"));
    wanted.delete(canvas);
    if (!rule || !preview) continue;
    previews.set(rule.name, preview);
    drawPicture(canvas, rule, preview);
    canvas.classList.add("drawn");
    observer.unobserve(canvas);
  }
});

const observer = new IntersectionObserver(changes => {
  for (const { target, isIntersecting } of changes) wanted[isIntersecting ? "add" : "delete"](target);
  drawWanted();
});

/** @type {(rule: NamedRule, title: string, detail: string, onclick: () => void) => HTMLElement} */
function card(rule, title, detail, onclick) {
  const canvas = element("canvas");
  pictures.set(canvas, rule);
  observer.observe(canvas);
  const button = element("button", { onclick });
  button.append(canvas, element("span", { textContent: title }), element("small", { textContent: detail }));
  return button;
}

/** @type {(rule: NamedRule) => HTMLElement} */
function ruleCard(rule) {
  const aliases = rule.names.filter(name => name !== rule.name).map(withoutPrefix);
  const button = card(rule, withoutPrefix(rule.name), aliases.join(", ") || rule.text.replace(/^[a-z0-9-]+:/, ""), () => runStart(rule.name));
  button.dataset.rule = rule.text;
  return button;
}

/** @type {(group: string) => HTMLElement} */
function groupCard(group) {
  const members = rules.filter(rule => groupOf(rule) === group);
  const [title = asSentence(group), coverName] = GROUPS[group] ?? [];
  const cover = members.find(rule => rule.name === coverName) ?? members[0];
  return card(cover, title, members.length === 1 ? "1 rule" : `${members.length} rules`, () => {
    showGroup(group);
    runStart(cover.name);
  });
}

function markCurrentRule() {
  for (const button of all("#gallery [data-rule]")) setPressed(button, button.dataset.rule === session.rule?.text);
}

function showCards() {
  observer.disconnect();
  pictures.clear();
  const query = byId("ruleSearch").value.trim();
  const isShown = (/** @type {NamedRule} */ rule) => {
    return query ? matchesSearch(`${rule.names.join(" ")} ${rule.family} ${rule.tiling} ${rule.text.slice(0, 24)}`, query) : groupOf(rule) === openGroup;
  };
  const present = new Set(rules.map(groupOf));
  const groups = [...new Set([...Object.keys(GROUPS), ...present])].filter(group => present.has(group));
  const cards = query || openGroup ? rules.filter(isShown).map(ruleCard) : groups.map(groupCard);
  byId("gallery").replaceChildren(...cards);
  byId("allFamilies").hidden = !openGroup && !query;
  const overview = `${rules.length} rules. Choose a picture to run it.`;
  byId("galleryNote").textContent = query ? (cards.length > 0 ? "" : "No rule matches.") : openGroup ? GROUPS[openGroup]?.[2] ?? "" : overview;
  markCurrentRule();
}

/** @type {(group: string | null) => void} */
function showGroup(group) {
  openGroup = group;
  byId("ruleSearch").value = "";
  showCards();
  byId("explorePanel").scrollTop = 0;
}

export async function setUpGallery() {
  rules = (await send("namedRules")).rules;
  byId("ruleNames").append(...rules.flatMap(rule => rule.names.map(name => new Option(name))));
  byId("ruleSearch").oninput = showCards;
  byId("allFamilies").onclick = () => showGroup(null);
  events.addEventListener("rule", markCurrentRule);
  showCards();
}
