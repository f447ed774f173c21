// Opens and closes the panels, and fills the one that identifies a pattern.

import { all, byId, setPressed, showFacts } from "./dom.js";
import { events, isEmbedded, session, settings, smallScreen } from "./state.js";
import { runTask, stopTask } from "./tasks.js";

/** @type {(id: string | null) => void} Opens one panel, or with null closes them all. */
function showPanel(id) {
  settings.panel = id;
  document.body.classList.toggle("hasPanel", id !== null);
  for (const button of all("button[data-panel]")) {
    const isOpen = button.dataset.panel === id;
    setPressed(button, isOpen);
    byId(String(button.dataset.panel)).hidden = !isOpen;
  }
  events.dispatchEvent(new Event("panel"));
}

/** @type {number | null} The session's count of edits when the card was made. */
let identifiedEdit = null;

function forgetCard() {
  stopTask("identify");
  identifiedEdit = null;
  byId("identified").textContent = "";
  showFacts(byId("card"), []);
}

export async function identify() {
  showPanel("identifyPanel");
  forgetCard();
  const reply = await runTask("identify", { kind: "identify" }, "selection", "Identifying…");
  if (!reply) return;
  identifiedEdit = reply.editCount;
  byId("identified").textContent = `The ${session.status.selection ? "selection" : "pattern"} of generation ${reply.generation}:`;
  showFacts(byId("card"), reply.card);
  forgetStaleCard();
}

function forgetStaleCard() {
  if (identifiedEdit !== null && identifiedEdit < session.status.editCount) forgetCard();
}

export function setUpPanels() {
  for (const button of all("button[data-panel]")) {
    const panel = String(button.dataset.panel);
    button.onclick = () => {
      if (settings.panel === panel && smallScreen.matches) showPanel(null);
      else if (panel === "identifyPanel") identify();
      else showPanel(panel);
    };
  }
  events.addEventListener("edit", forgetStaleCard);
  // On a small screen a panel takes room from the grid, so it opens only when asked for.
  const chooseFirstPanel = () => showPanel(isEmbedded ? null : settings.panel ?? (smallScreen.matches ? null : "explorePanel"));
  smallScreen.addEventListener("change", chooseFirstPanel);
  chooseFirstPanel();
}
