// The panel that shows and changes the rule and the grid.

import { send } from "./connection.js";
import { asSentence, byId, element, isPressed, setPressed, showFacts } from "./dom.js";
import { refresh } from "./frames.js";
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

/**
 * Every control then shows the session's rule again, except a text with a mistake, which stays beside its error.
 * @type {(errorId: string, command: string, fields: object) => Promise<void>}
 */
async function change(errorId, command, fields) {
  const mistake = await send(command, fields).then(() => "", error => asSentence(error.message));
  const typed = byId("ruleText").value;
  // A new rule is shown when its frame arrives.
  const { fullText } = await send("describeRule").catch(() => session.rule);
  if (fullText === session.rule.fullText) showRule();
  if (mistake && "text" in fields) byId("ruleText").value = typed;
  byId(errorId).textContent = mistake;
  refresh();
}

/** @type {(text: string) => Promise<void>} */
const changeRule = text => change("ruleError", "rule", { text });

function changeCounts() {
  const [birth, survival] = COUNT_KINDS.map(kind => {
    return [...byId(kind).querySelectorAll("button")].filter(isPressed).map(button => Number(button.textContent));
  });
  change("ruleError", "counts", { birth, survival });
}

/** Takes the size once all of it has been typed, so that no cell is lost to a size that the user never meant. */
function changeSize() {
  const fields = is3d() || isLine() ? [byId("width")] : [byId("width"), byId("height")];
  if (!fields.every(field => field.reportValidity())) return;
  const [width, height = is3d() ? width : 1] = fields.map(field => field.valueAsNumber);
  const edges = session.rule.edges === "plane" ? "plane" : "torus";
  change("gridError", "grid", { edges, sides: [width, height] });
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

function showRule() {
  const { text, fullText, tiling, edges, ranges, explanation } = session.rule;
  byId("ruleText").value = edges === "other" ? fullText : text;
  byId("ruleError").textContent = byId("gridError").textContent = "";
  byId("tiling").value = tiling;
  showCounts();
  byId("edges").value = edges;
  Object.assign(byId("edges").querySelector("[value=plane]"), { hidden: is3d(), disabled: is3d() });
  byId("heightField").hidden = is3d() || isLine();
  byId("width").placeholder = is3d() ? "N" : "width";
  ["width", "height"].forEach((id, axis) => (byId(id).value = ranges[axis] ? ranges[axis][1] - ranges[axis][0] : ""));
  showFacts(byId("explanation"), explanation.filter((/** @type {string[]} */ [heading]) => heading !== "rule"));
}

export function setUpRule() {
  byId("tiling").append(...Object.keys(FIRST_RULES).map(tiling => new Option(asSentence(tiling), tiling)));
  byId("tiling").onchange = () => changeRule(FIRST_RULES[byId("tiling").value]);
  byId("ruleText").onchange = () => changeRule(byId("ruleText").value.trim() || session.rule.text);
  byId("edges").onchange = () => change("gridError", "grid", { edges: byId("edges").value, sides: null });
  byId("resize").onclick = changeSize;
  // An `onkeydown` handler that gave false would cancel every other key.
  for (const id of ["width", "height"]) {
    byId(id).addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && changeSize());
  }
  events.addEventListener("rule", showRule);
}
