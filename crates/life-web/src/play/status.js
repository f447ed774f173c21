// The numbers, the plot, and the controls whose look follows the session.

import { beginDrawing, css } from "./drawing.js";
import { flatView } from "./camera.js";
import { byId, setPressed, setText } from "./dom.js";
import { events, is3d, session, settings } from "./state.js";
import { colours } from "./view.js";

/** A longer number is shown with an exponent, and in full in its tooltip. */
const MAX_DIGITS = 12;
const PLOT_MARGIN_PX = 3;
const CELL_SIZES_PX = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64];

/** @type {(id: string, digits: string) => void} */
function showCount(id, digits) {
  const rounded = `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
  setText(byId(id), digits.length > MAX_DIGITS ? rounded : Number(digits).toLocaleString("en"));
  byId(id).title = digits;
}

function drawPlot() {
  const samples = session.populations;
  const { context, width, height, colours: { accent } } = beginDrawing(byId("plot"), colours());
  if (samples.length < 2) return;
  const [[first], [last]] = [samples[0], samples[samples.length - 1]];
  const peak = Math.max(...samples.map(([, population]) => population), 1);
  context.beginPath();
  for (const [generation, population] of samples) {
    const y = height - PLOT_MARGIN_PX - (height - 2 * PLOT_MARGIN_PX) * population / peak;
    context.lineTo(width * (generation - first) / (last - first), y);
  }
  Object.assign(context, { strokeStyle: css(accent), lineWidth: 1.5 });
  context.stroke();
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

function showStatus() {
  const { status } = session;
  setText(byId("name"), status.name ?? "life-play");
  setText(byId("comments"), status.comments.join("\n"));
  setText(byId("run"), status.isRunning ? "Pause" : status.isStepping ? "Stop" : "Run");
  setText(byId("speedText"), status.speedText);
  if (!byId("speed").matches(":active")) byId("speed").value = status.speed;
  if (!byId("layer").matches(":focus")) byId("layer").value = settings.layer;
  showCount("generation", status.generation);
  showCount("population", status.population);
  byId("undo").disabled = !status.canUndo;
  byId("redo").disabled = !status.canRedo;
  byId("stepBack").disabled = !status.canStepBack;
  byId("reset").disabled = !status.canReset;
  byId("selectionTools").hidden = !status.selection;
  byId("layerField").hidden = byId("turnAboutY").hidden = !is3d();
  byId("welcome").hidden = status.population !== "0" || status.canUndo || Boolean(status.selection);
  setPressed(byId("follow"), settings.followsPattern);
  showCellSize();
  drawPlot();
}

export function setUpStatus() {
  byId("speed").max = session.constants.maxSpeed;
  byId("cellSize").append(new Option("", ""), ...CELL_SIZES_PX.map(size => new Option(`${size} px`, String(size))));
  events.addEventListener("frame", showStatus);
}
