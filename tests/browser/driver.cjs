// Starts the browser and life-play's page, and acts on a page as a user would.
//
// If $SITE names the folder that `make web` wrote, the page is that one. Otherwise a life-play process serves it.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { readFile } = require("node:fs/promises");
const { createServer } = require("node:http");
const path = require("node:path");
const { text } = require("node:stream/consumers");
const { after, before, test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { chromium, firefox } = require("playwright-core");

const { FIREFOX, SITE } = process.env;
const TOUCH = { hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const PHONE = { viewport: { width: 390, height: 760 }, ...TOUCH };
const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
const TIMEOUT_MS = 60_000;

/** Without this, nothing in a headless Firefox has the focus. */
const firefoxUserPrefs = { "focusmanager.testmode": true };

const launch = () =>
  FIREFOX ? firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, firefoxUserPrefs }) : chromium.launch({ executablePath: process.env.CHROMIUM });

const sh = (command, input = "") =>
  execFileSync("bash", ["-o", "pipefail", "-c", command], { input, encoding: "latin1", maxBuffer: 1 << 28, stdio: "pipe" });

/** A record without its name and comments. */
const cellsOf = record => record.replace(/^#(?!CXRLE).*\n/gm, "");

/** The command that writes an empty grid. */
const empty = (rule = "B3/S23") => `life-parse - <<< 'x=0,y=0,rule=${rule}\n!'`;

/** Opens a tab that collects its script errors in `page.errors`. */
async function newTab(context) {
  const page = await context.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  page.errors = [];
  page.on("pageerror", error => page.errors.push(error.message));
  page.on("console", message => message.type() === "error" && !/WebSocket/.test(message.text()) && page.errors.push(message.text()));
  return page;
}

const newPage = async (browser, options = {}) => newTab(await browser.newContext({ viewport: { width: 1280, height: 760 }, ...options }));

/** Waits until an element's text matches. An option of a closed list counts as shown. */
const shows = (page, selector, pattern) =>
  page
    .locator(selector)
    .filter({ hasText: typeof pattern === "string" ? new RegExp(`^${pattern}$`) : pattern })
    .first()
    .waitFor({ state: selector.includes("option") ? "attached" : "visible" });

/** Calls a function in the page, with the exports of state.js. */
const inspect = (page, look) => page.evaluate(`import("./state.js").then(${look})`);

/** Waits until such a function gives a true value, and gives that. */
async function until(page, look) {
  for (const started = Date.now(); Date.now() - started < TIMEOUT_MS; await sleep(20)) {
    const result = await inspect(page, look);
    if (result) return result;
  }
  assert.fail(`never true: ${look}`);
}

/** Waits until the page has drawn the effect of every command so far. */
const settle = page => page.evaluate(async () => {
  const [{ send }, { refresh }] = await Promise.all([import("./connection.js"), import("./frames.js")]);
  for (let round = 0; round < 3; round++) {
    refresh();
    await send("describeRule");
    await new Promise(requestAnimationFrame);
  }
});

/** Sends each list of finger positions in turn, and then lifts the fingers. */
async function touch(page, ...steps) {
  const devTools = await page.context().newCDPSession(page);
  let fingers = 0;
  for (const points of [...steps, []]) {
    const type = points.length === 0 ? "touchEnd" : points.length > fingers ? "touchStart" : "touchMove";
    await devTools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    fingers = points.length;
  }
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

async function type(page, selector, value) {
  if (FIREFOX) {
    // There `fill` appends, and does not count as an edit.
    await page.press(selector, "ControlOrMeta+a");
    await page.keyboard.type(value);
  } else {
    await page.fill(selector, value);
  }
  await page.press(selector, "Enter");
  await page.locator(selector).blur();
}

const openPanel = (page, id) => page.click(`button[data-panel=${id}Panel]`);

const canvasImage = (page, id) => page.evaluate(id => document.getElementById(id).toDataURL(), id);

/** Playwright sees no download in a stock Firefox, so there the file is taken from the link that would save it. */
const interceptDownload = (page, button) => page.locator(button).evaluate(element => new Promise(resolve => {
  let blob;
  URL.createObjectURL = own => String(blob = own);
  HTMLAnchorElement.prototype.click = async function () {
    const bytes = new Uint8Array(await blob.arrayBuffer());
    resolve({ name: this.download, bytes: Array.from(bytes, byte => String.fromCharCode(byte)).join("") });
  };
  element.click();
}));

async function download(page, button) {
  if (FIREFOX) return interceptDownload(page, button);
  const [file] = await Promise.all([page.waitForEvent("download"), page.locator(button).dispatchEvent("click")]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path(), "latin1") };
}

/** Serves $SITE in a subfolder, as GitHub Pages does. */
async function serveSite() {
  const server = createServer(async (request, response) => {
    const name = request.url.split("?")[0].split("/").pop() || "index.html";
    const body = await readFile(path.join(SITE, name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "Content-Type": MEDIA_TYPES[path.extname(name)] ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/life-tools/`, stop: () => server.close().closeAllConnections() };
}

async function startTool(input) {
  const server = spawn("life-play", ["--no-open"]);
  server.stdin.end(input, "latin1");
  const output = text(server.stdout);
  const [message] = await once(server.stderr, "data");
  return { url: String(message).match(/http:\S+/)[0], stop: () => server.kill(), server, output };
}

/** Opens a file as the Files panel does, and waits until it is shown. */
async function openFile(page, contents) {
  const editCount = await inspect(page, ({ session }) => session.status.editCount);
  await page.setInputFiles("#file", { name: "pattern", mimeType: "text/plain", buffer: Buffer.from(contents, "latin1") });
  await until(page, `({ session }) => session.status.editCount > ${editCount}`);
  await settle(page);
}

/** Opens the page on `input`, or on its first screen if that is empty. */
async function play(browser, input, options) {
  const { url, stop, server, output } = await (SITE ? serveSite() : startTool(input));
  const page = await newPage(browser, options);
  const close = async () => {
    await page.context().close();
    stop();
  };
  try {
    await page.goto(url);
    await shows(page, "#generation", /\d/);
    if (SITE && input) {
      await openFile(page, input);
      await page.evaluate(async () => (await import("./frames.js")).perform("speed", { level: 4 }));
    }
    await settle(page);
  } catch (error) {
    await close();
    throw new Error(`${error.message}\n${page.errors.join("\n")}`);
  }
  return {
    page,
    url,
    server,
    output,
    close,
    /** The position in the window of the middle of a cell. */
    pixel: (x, y) => page.evaluate(async ([x, y]) => {
      const { board, flatView } = await import("./camera.js");
      const corners = flatView().polygon(x, y);
      const { left, top } = board.getBoundingClientRect();
      return [left, top].map((start, axis) => start + corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
    }, [x, y]),
    /** Gives the pattern as the user would take it away: by Done, or with no server by Save RLE. */
    async done() {
      await settle(page);
      if (!SITE) await page.click("#done");
      const record = await (SITE ? download(page, "#saveRle").then(file => file.bytes) : output);
      assert.deepEqual(page.errors, []);
      return SITE ? sh("life-parse", record) : record;
    },
  };
}

/** Gives a function that declares a test of the page, opened on the output of a command. The tests share a browser. */
function playTests() {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  return (name, command, body, options) => test(name, { skip: FIREFOX && options?.hasTouch && "needs Chromium's touch input" }, async context => {
    const game = await play(browser, sh(command), options);
    context.after(game.close);
    await body(game);
    assert.deepEqual(game.page.errors, []);
  });
}

module.exports = {
  PHONE, SITE, TOUCH, canvasImage, cellsOf, download, drag, empty, inspect, launch, newPage, newTab, openFile, openPanel, play,
  playTests, settle, sh, shows, touch, type, until,
};
