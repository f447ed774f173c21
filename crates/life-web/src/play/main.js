// The page of life-play. It holds no rule and no pattern: it sends commands to the server and draws what comes back.
//
//   main ─ keyboard ─ actions ─ library ─ files ─ tools ─┐        each file uses only those to its right
//     └──── rule, status ────────────────────────────────┴─ frames, tasks ─ view ─ camera ─ state, connection, dom

import { releaseFocusAfterClicks, watchDisplay } from "./drawing.js";
import { actions, setUpActions, showPanel } from "./actions.js";
import { board } from "./camera.js";
import { closed, opened, send } from "./connection.js";
import { all, byId } from "./dom.js";
import { setUpFiles } from "./files.js";
import { showCameraChange } from "./frames.js";
import { setUpKeyboard } from "./keyboard.js";
import { setUpLibrary } from "./library.js";
import { setUpRule } from "./rule.js";
import { session, settings } from "./state.js";
import { setUpStatus } from "./status.js";
import { setUpTools } from "./tools.js";

const narrowScreen = matchMedia("(max-width: 760px)");

function setUpPanels() {
  for (const button of all("button[data-panel]")) {
    const panel = String(button.dataset.panel);
    button.onclick = () => {
      // On a narrow screen a panel takes room from the grid, so its button also closes it.
      if (narrowScreen.matches && settings.panel === panel) showPanel(null);
      else if (panel === "identifyPanel") actions.identify();
      else showPanel(panel);
    };
  }
  showPanel(settings.panel ?? (narrowScreen.matches ? null : "rulePanel"));
}

closed.then(() => byId("ended").showModal());
await opened;
session.constants = await send("constants");

setUpPanels();
setUpStatus();
setUpTools();
setUpFiles();
setUpLibrary();
setUpRule();
setUpActions();
setUpKeyboard();
releaseFocusAfterClicks();
// This also asks for the first frame, as a canvas is reported once when it is first watched.
watchDisplay(board, showCameraChange);
