// Starts the browser and life-play, and acts on a page as a user would.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { text } = require("node:stream/consumers");
const { chromium } = require("playwright-core");

const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM });

const sh = (command, input = "") =>
  execFileSync("bash", ["-o", "pipefail", "-c", command], { input, encoding: "latin1", maxBuffer: 1 << 28, stdio: "pipe" });

/** A record without its name and comments. */
const cellsOf = record => record.replace(/^#(?!CXRLE).*\n/gm, "");

/** Opens a tab that collects its script errors in `page.errors`. */
async function newPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  page.errors = [];
  page.on("pageerror", error => page.errors.push(error.message));
  page.on("console", message => message.type() === "error" && page.errors.push(message.text()));
  return page;
}

/** Waits until an element's text matches. An option of a closed list counts as shown. */
const shows = (page, selector, pattern) =>
  page
    .locator(selector)
    .filter({ hasText: typeof pattern === "string" ? new RegExp(`^${pattern}$`) : pattern })
    .waitFor({ state: selector.includes("option") ? "attached" : "visible" });

/** Moves two fingers from one pair of positions to another. */
async function twoFingers(page, from, to) {
  const devTools = await page.context().newCDPSession(page);
  const touch = (type, points) =>
    devTools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  await touch("touchStart", from);
  await touch("touchMove", to);
  await touch("touchEnd", []);
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

/** Starts life-play on `input`, and opens its page. */
async function play(browser, input, options) {
  const server = spawn("life-play", ["--no-open"]);
  server.stdin.end(input, "latin1");
  const output = text(server.stdout);
  const [message] = await once(server.stderr, "data");
  const page = await newPage(browser, options);
  await page.goto(String(message).match(/http:\S+/)[0]).catch(error => assert.fail(server.kill() && error));
  await shows(page, "#generation", /\d/);
  return {
    page,
    server,
    output,
    /** The position in the window of the middle of a cell. */
    pixel: (x, y) => page.evaluate(async ([x, y]) => {
      const { board, flatView } = await import("./camera.js");
      const corners = flatView().polygon(x, y);
      const { left, top } = board.getBoundingClientRect();
      return [left, top].map((start, axis) => start + corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
    }, [x, y]),
    /** Presses Done, and gives what life-play wrote. */
    async done() {
      await page.click("#done");
      await page.locator("#ended").waitFor();
      assert.deepEqual(page.errors, []);
      return output;
    },
    async close() {
      server.kill();
      await page.close();
    },
  };
}

module.exports = { PHONE, cellsOf, drag, launch, newPage, play, sh, shows, twoFingers };
