// The panel that shows and changes the rule and the grid.

import { send } from "./connection.js";
import { asSentence, byId, element, isPressed, notify, setPressed, showFacts } from "./dom.js";
import { refit, refresh } from "./frames.js";
import { events, is3d, isLine, session } from "./state.js";

/** @type {Record<string, string>} The rule that each tiling starts with. */
const FIRST_RULES = {
  squares: "Life",
  hexagons: "Bays hexagonal",
  triangles: "Bays triangular",
  pentagons: "Bays pentagonal",
  cubes: "Bays 4555",
  line: "Rule 30",
};
const COUNT_KINDS = ["birth", "survival"];
const DEFAULT_CUBE_SIDE = 24;

/** @type {(errorId: string, command: string, fields: object) => Promise<void>} A refusal is shown in the panel. */
async function change(errorId, command, fields) {
  byId("ruleError").textContent = byId("gridError").textContent = "";
  try {
    const { notice } = await send(command, fields);
    if (notice) notify(notice);
    if (command === "grid") refit();
    else refresh();
  } catch (error) {
    byId(errorId).textContent = asSentence(/** @type {Error} */ (error).message);
    showChoices();
  }
}

/** @type {(text: string) => Promise<void>} */
const changeRule = text => change("ruleError", "rule", { text });

function changeCounts() {
  const [birth, survival] = COUNT_KINDS.map(kind => {
    return [...byId(kind).querySelectorAll("button")].filter(isPressed).map(button => Number(button.textContent));
  });
  change("ruleError", "counts", { birth, survival });
}

function changeGrid() {
  const edges = byId("edges").value;
  const width = byId("width").value;
  const sides = is3d() ? [width, width, width] : [width, isLine() ? 1 : byId("height").value];
  change("gridError", "grid", { text: edges === "infinite" ? edges : `${edges}:${sides.join("x")}` });
}

/** @type {(count: number) => HTMLElement} */
function countButton(count) {
  const button = element("button", { textContent: count });
  button.onclick = () => {
    setPressed(button, !isPressed(button));
    changeCounts();
  };
  return button;
}

function showCounts() {
  const { counts } = session.rule;
  byId("counts").hidden = !counts;
  for (const kind of counts ? COUNT_KINDS : []) {
    const row = byId(kind).lastElementChild;
    // The buttons are kept if they can be, so that the one just pressed keeps the focus.
    if (row.children.length !== counts.neighbours + 1) {
      row.replaceChildren(...Array.from({ length: counts.neighbours + 1 }, (_, count) => countButton(count)));
    }
    [...row.children].forEach((button, count) => setPressed(button, counts[kind].includes(count)));
  }
}

/** Lists the named rules of the current tiling, by family. */
function showNames() {
  const { text, tiling } = session.rule;
  /** @type {{ name: string, text: string, family: string, tiling: string }[]} */
  const rules = session.constants.rules.filter((/** @type {any} */ rule) => rule.tiling === tiling);
  const groups = [...new Set(rules.map(rule => rule.family))].map(family => {
    const group = element("optgroup", { label: family });
    group.append(...rules.filter(rule => rule.family === family).map(rule => new Option(rule.name)));
    return group;
  });
  const unnamed = element("option", { textContent: "Choose a rule…", value: "", disabled: true });
  byId("namedRule").replaceChildren(unnamed, ...groups);
  byId("namedRule").value = rules.find(rule => rule.text === text)?.name ?? "";
}

/** Sets every control to the current rule, except the text, which may hold a mistake that the user is correcting. */
function showChoices() {
  const { tiling, edges, ranges } = session.rule;
  byId("tiling").value = tiling;
  showNames();
  showCounts();
  byId("edges").value = edges;
  byId("edges").querySelector("[value=plane]").disabled = is3d();
  byId("sizeField").hidden = edges === "infinite" || edges === "other";
  byId("heightField").hidden = is3d() || isLine();
  if (ranges[0]) byId("width").value = ranges[0][1] - ranges[0][0];
  else if (is3d()) byId("width").value = DEFAULT_CUBE_SIDE;
  if (ranges[1] && !isLine()) byId("height").value = ranges[1][1] - ranges[1][0];
}

function showRule() {
  const { text, fullText, edges, explanation } = session.rule;
  byId("ruleText").value = edges === "other" ? fullText : text;
  byId("ruleError").textContent = "";
  showChoices();
  showFacts(byId("explanation"), explanation.filter((/** @type {string[]} */ [heading]) => heading !== "rule"));
}

export function setUpRule() {
  byId("tiling").append(...Object.keys(FIRST_RULES).map(tiling => new Option(asSentence(tiling), tiling)));
  byId("tiling").onchange = () => changeRule(FIRST_RULES[byId("tiling").value]);
  byId("namedRule").onchange = () => changeRule(byId("namedRule").value);
  byId("ruleText").onchange = () => changeRule(byId("ruleText").value.trim());
  for (const id of ["edges", "width", "height"]) byId(id).onchange = changeGrid;
  events.addEventListener("rule", showRule);
}
