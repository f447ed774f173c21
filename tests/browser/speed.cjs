// Measures life-play's page on a 4096x4096 soup: frames per second, and the time from a click to its picture.
// Run it with `bash tests/browser/run.sh speed.cjs`.
//
// Playwright has the browser copy every WebSocket message to it, which would be most of what is measured. So this
// script speaks Chromium's own protocol over a pipe.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { sh } = require("./driver.cjs");

const SECONDS = 5;
const CLICKS = 21;
const LOAD_MS = 2500;
const FLAGS = [
  "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
  "--disable-sync", "--remote-debugging-pipe", "--window-size=1280,850", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Opens `url` in a new browser. `send` gives a command to its tab, and `run` calls a function in the page. */
async function open(url) {
  const profile = mkdtempSync(path.join(tmpdir(), "life-play-"));
  const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
  const browser = spawn(process.env.CHROMIUM, [...FLAGS, `--user-data-dir=${profile}`], { stdio });
  const waiting = [];
  let received = "";
  browser.stdio[4].on("data", data => {
    const messages = (received + data).split("\0");
    received = messages.pop();
    for (const { id, result } of messages.map(text => JSON.parse(text))) waiting[id]?.(result);
  });
  let sessionId;
  const send = (method, params) => new Promise(resolve => {
    browser.stdio[3].write(`${JSON.stringify({ id: waiting.push(resolve) - 1, method, params, sessionId })}\0`);
  });
  const { targetId } = await send("Target.createTarget", { url });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  await sleep(LOAD_MS);
  return {
    send,
    async run(code, argument) {
      const expression = `(${code})(${JSON.stringify(argument)})`;
      return (await send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })).result.value;
    },
    async close() {
      send("Browser.close");
      await once(browser, "exit");
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function setControl([id, value]) {
  const control = Object.assign(document.getElementById(id), { value });
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
}

/** At the speed that is set, each generation is drawn. */
async function framesPerSecond(seconds) {
  document.getElementById("run").click();
  await new Promise(resolve => setTimeout(resolve, 1000 * seconds));
  document.getElementById("run").click();
  return Number(document.getElementById("generation").title) / seconds;
}

/** Times the next press until the animation frame that shows the changed population. */
function timeNextClick() {
  window.latency = new Promise(resolve => addEventListener("pointerdown", event => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - event.timeStamp));
    });
    observer.observe(document.getElementById("population"), { childList: true });
  }, { capture: true, once: true }));
}

/** The median and the longest time for a click. */
async function clickMilliseconds(tab) {
  const times = [];
  for (let click = 0; click < CLICKS; click++) {
    await sleep(200);
    await tab.run(timeNextClick);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await tab.send("Input.dispatchMouseEvent", { type, x: 300 + 20 * click, y: 300, button: "left", clickCount: 1 });
    }
    times.push(await tab.run(() => window.latency));
  }
  times.sort((a, b) => a - b);
  return [times[CLICKS >> 1], times[CLICKS - 1]].map(Math.round);
}

(async () => {
  const soup = sh("life-soup --seed 1 --size 4096 --grid torus");
  for (const cellSize of ["whole", "1", "8"]) {
    const server = spawn("life-play", ["--no-open"], { stdio: ["pipe", "ignore", "pipe"] });
    server.stdin.end(soup, "latin1");
    const [message] = await once(server.stderr, "data");
    const tab = await open(String(message).match(/http:\S+/)[0]);
    if (cellSize !== "whole") await tab.run(setControl, ["cellSize", cellSize]);
    await tab.run(setControl, ["speed", "6"]);
    const rate = await tab.run(framesPerSecond, SECONDS);
    const clicks = cellSize === "whole" ? "" : `, a click takes ${(await clickMilliseconds(tab)).join(" ms, at most ")} ms`;
    console.log(`cell size ${cellSize}: ${rate} frames a second${clicks}`);
    await tab.close();
    server.kill();
  }
})();
