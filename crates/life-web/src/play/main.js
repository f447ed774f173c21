// The page of life-play. It holds no rule and no pattern: it sends commands to a session and draws what comes back.
//
// Each file uses only those in the rows below it, or further right in its own.
//
//   main, keyboard, actions
//   status, library, discover, gallery, rule, panels, link, storage     the controls and the panels
//   files, tools                                                        changing the cells
//   frames, tasks                                                       talking to the session
//   view, selection, camera, solid, dots, ages                          drawing
//   state, connection, transport, dom

import { releaseFocusAfterClicks, watchDisplay } from "./drawing.js";
import { setUpActions } from "./actions.js";
import { board, fit, isBounded } from "./camera.js";
import { opened, send } from "./connection.js";
import { byId, reportError } from "./dom.js";
import { setUpFiles } from "./files.js";
import { keepCamera, refit, setUpFrames, showCameraChange } from "./frames.js";
import { setUpGallery } from "./gallery.js";
import { setUpKeyboard } from "./keyboard.js";
import { setUpLibrary } from "./library.js";
import { openLink } from "./link.js";
import { setUpPanels } from "./panels.js";
import { setUpRule } from "./rule.js";
import { events, isEmbedded, session, settings } from "./state.js";
import { setUpStatus } from "./status.js";
import { setUpStorage } from "./storage.js";
import { setUpTools } from "./tools.js";
import { hasServer } from "./transport.js";
import { draw } from "./view.js";

async function followLink() {
  const camera = await openLink();
  if (camera === "fit") refit();
  if (camera === "keep") {
    keepCamera();
    showCameraChange();
  }
}

function showNewSize() {
  if (session.status && settings.isFitted && isBounded()) fit();
  showCameraChange();
}

/** Adapts a pattern that opened running to the screen, and to a user who prefers no motion. */
async function adaptFirstScreen() {
  if (!session.status.isRunning) return;
  const isUpright = board.clientHeight > 1.2 * board.clientWidth;
  if (isUpright && session.status.isStart) await send("start", { name: null, isUpright });
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) await send("pause");
}

document.body.classList.add(hasServer ? "hasServer" : "hasNoServer");
document.body.classList.toggle("embedded", isEmbedded);
setUpPanels();
await opened;
session.tilings = (await send("tilings")).tilings;

setUpStatus();
setUpTools();
setUpLibrary();
setUpRule();
setUpActions();
setUpKeyboard();
if (!isEmbedded) setUpFiles();
releaseFocusAfterClicks();
events.addEventListener("frame", () => {
  document.body.classList.remove("loading");
  adaptFirstScreen().catch(reportError);
  if (!isEmbedded) setUpGallery().catch(reportError);
}, { once: true });

if (!hasServer && !isEmbedded && !await setUpStorage()) refit();
await followLink();
addEventListener("hashchange", followLink);
setUpFrames();
// This also asks for the first frame, as a canvas is reported once when it is first watched.
watchDisplay(board, showNewSize);
new ResizeObserver(draw).observe(byId("cubes"));
