// The numbers, the plot, and the controls whose look follows the session.

import { beginDrawing, css } from "./drawing.js";
import { flatView } from "./camera.js";
import { asSentence, byId, setPressed, setText, withCommas } from "./dom.js";
import { withoutPrefix } from "./gallery.js";
import { events, session, settings } from "./state.js";
import { colours, hasAges } from "./view.js";

/** The level of speed at each stop of the slider. Half of the stops are speeds that the eye can follow. */
export const SLIDER_LEVELS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 22, 38, 70];
/** A longer number is shown with an exponent, and in full in its tooltip. */
const MAX_DIGITS = 12;
const PLOT_MARGIN_PX = 3;
const PLOT_AREA_OPACITY = 0.18;
const CELL_SIZES_PX = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64];

/** @type {(id: string, digits: string) => void} */
function showCount(id, digits) {
  const rounded = `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
  setText(byId(id), digits.length > MAX_DIGITS ? rounded : withCommas(Number(digits)));
  byId(id).title = digits;
}

function drawPlot() {
  const samples = session.populations;
  byId("plotField").classList.toggle("empty", samples.length < 2);
  if (samples.length < 2 || byId("plot").clientWidth === 0) return;
  const { context, width, height, colours: { accent } } = beginDrawing(byId("plot"), colours());
  context.clearRect(0, 0, width + 1, height + 1);
  const [[first], [last]] = [samples[0], samples[samples.length - 1]];
  const peak = Math.max(...samples.map(([, population]) => population), 1);
  context.beginPath();
  for (const [generation, population] of samples) {
    context.lineTo(width * (generation - first) / (last - first), height - (height - PLOT_MARGIN_PX) * population / peak);
  }
  Object.assign(context, { strokeStyle: css(accent), fillStyle: css(accent, PLOT_AREA_OPACITY), lineWidth: 1.5 });
  context.stroke();
  context.lineTo(width, height);
  context.lineTo(0, height);
  context.fill();
  byId("plot").title = `Population from generation ${first} to ${last}; the peak is ${peak}`;
}

/** The first choice of the list shows the current size, whatever it is. */
function showCellSize() {
  const { cellPx } = flatView();
  const cellsPerPixel = 1 / cellPx;
  const zoomedOut = cellsPerPixel < 1e4 ? Math.round(cellsPerPixel) : cellsPerPixel.toExponential(0);
  setText(byId("cellSize").options[0], cellsPerPixel < 1.5 ? `${Math.round(cellPx)} px` : `1:${zoomedOut}`);
  if (!byId("cellSize").matches(":focus")) byId("cellSize").selectedIndex = 0;
}

/** @type {(count: number) => string} */
function unplacedWarning(count) {
  const cells = count === 1 ? "1 selected cell" : `${withCommas(count)} selected cells`;
  const cause = session.rule.wraps ? "The selection wraps onto itself, hiding" : "The grid has no place for";
  return count > 0 ? `${cause} ${cells}. They are kept until you deselect or run.` : "";
}

/** @type {(id: string, property: string, value: boolean) => void} Leaves an unchanged element alone, which saves a layout. */
function setFlag(id, property, value) {
  if (byId(id)[property] !== value) byId(id)[property] = value;
}

function showStatus() {
  const { status, rule } = session;
  const ruleName = withoutPrefix(rule.name ?? rule.text);
  const name = status.name && !status.name.startsWith("soup-") ? withoutPrefix(status.name) : ruleName;
  setText(byId("name"), name);
  setText(byId("ruleName"), name === ruleName ? "" : ruleName);
  setText(byId("comments"), status.comments.join("\n"));
  setText(byId("run"), status.isRunning ? "Pause" : status.isStepping ? "Stop" : "Run");
  setText(byId("speedText"), status.speedText);
  setText(byId("ending"), asSentence(status.ending?.text ?? ""));
  setText(byId("unplaced"), unplacedWarning(status.unplacedCells));
  setText(byId("sampled"), session.cubes && session.cubes.oneIn > 1 ? `Showing 1 cube in ${session.cubes.oneIn}` : "");
  if (!byId("speed").matches(":active")) byId("speed").value = SLIDER_LEVELS.findIndex(level => level >= status.speed);
  if (!byId("layer").matches(":focus")) byId("layer").value = settings.layer;
  showCount("generation", status.generation);
  showCount("population", status.population);
  setFlag("undo", "disabled", !status.canUndo);
  setFlag("redo", "disabled", !status.canRedo);
  setFlag("stepBack", "disabled", !status.canStepBack);
  setFlag("reset", "disabled", !status.canReset);
  setFlag("selectionTools", "hidden", !status.selection);
  setFlag("welcome", "hidden", status.population !== "0" || Boolean(status.selection || status.ending || status.isRunning));
  setPressed(byId("follow"), settings.followsPattern);
  setPressed(byId("ages"), settings.coloursByAge);
  showCellSize();
  drawPlot();
}

function showRuleDefaults() {
  byId("ages").hidden = !hasAges();
  Object.assign(byId("density"), { value: "", placeholder: Number((100 * session.rule.density).toPrecision(2)) });
}

export function setUpStatus() {
  byId("speed").max = SLIDER_LEVELS.length - 1;
  byId("cellSize").append(new Option("", ""), ...CELL_SIZES_PX.map(size => new Option(`${size} px`, String(size))));
  events.addEventListener("frame", showStatus);
  events.addEventListener("rule", showRuleDefaults);
}
