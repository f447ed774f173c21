// What the page shows is the state of the session.

const assert = require("node:assert/strict");
const { once } = require("node:events");
const net = require("node:net");
const { SITE, download, empty, inspect, newTab, openPanel, playTests, settle, sh, shows, type, until } = require("./driver.cjs");

const playTest = playTests();

playTest("a game that dies says when, and stops there", "life-step diehard -n 100", async ({ page }) => {
  await page.keyboard.press("i");
  await shows(page, "#card", /death.*generation 130/);
  await page.keyboard.press("Space");
  await shows(page, "#ending", "Died out at generation 130");
  await shows(page, "#run", "Run");
  await shows(page, "#generation", "130");
});

playTest("a game that settles says how, until it is edited", "printf '3o$bo!'", async ({ page, pixel }) => {
  await page.click("#run");
  await shows(page, "#ending", "Entered a cycle of period 2 at generation 9");
  await page.click("#run");
  await page.mouse.click(...await pixel(12, 8));
  await page.locator("#ending").waitFor({ state: "hidden" });
});

playTest("a wrong rule stays in its box only as long as its error", "life-parse block", async ({ page }) => {
  await openPanel(page, "rule");
  await type(page, "#ruleText", "B9/S");
  await shows(page, "#ruleError", /9/);
  assert.equal(await page.inputValue("#ruleText"), "B9/S");
  await page.selectOption("#edges", "infinite");
  await page.locator("#ruleError").waitFor({ state: "hidden" });
  assert.equal(await page.inputValue("#ruleText"), "B3/S23");
  await type(page, "#ruleText", "Critters");
  await shows(page, "#explanation", /Critters/);
  await page.selectOption("#edges", "infinite");
  await shows(page, "#gridError", /empty space/);
  assert.equal(await page.inputValue("#edges"), "torus");
});

playTest("a huge pattern is saved as macrocell, under that name", "life-step gosper-gun -n 2^80", async ({ page }) => {
  const { name, bytes } = await download(page, "#saveRle");
  assert.deepEqual([name, bytes.slice(0, 4)], ["gosper-gun.mc", "[M2]"]);
});

playTest("saving a PNG does not cancel a GIF", "life-soup --seed 1 --size 200 --grid torus", async ({ page }) => {
  const names = [];
  page.on("download", file => names.push(file.suggestedFilename().split(".").pop()));
  await openPanel(page, "file");
  await page.click("#saveGif");
  await page.click("#savePng");
  while (names.length < 2) await page.waitForEvent("download");
  assert.deepEqual(names.sort(), ["gif", "png"]);
});

playTest("a spaceship is followed, and the plot appears with the run", "life-parse lwss", async ({ page, pixel }) => {
  assert.equal(await page.isVisible("#plot"), false);
  await page.fill("#speed", "6");
  await page.click("#run");
  await until(page, ({ session }) => session.status.generation > 150);
  await page.click("#run");
  await settle(page);
  const [x] = await pixel(...await inspect(page, ({ session }) => session.status.bounds));
  assert.ok(x > 100 && x < 800, `the ship is at ${x}`);
  assert.equal(await page.isVisible("#plot"), true);
});

playTest("a small board fills the view", empty("B3/S23:P4,4"), async ({ page }) => {
  await shows(page, "#cellSize option:first-child", /1\d\d px/);
});

if (!SITE) {
  playTest("a second tab shows what the first has done", "life-parse glider", async ({ page, url, done }) => {
    await page.keyboard.press("Control+a");
    const other = await newTab(page.context());
    await other.goto(url);
    await other.locator("#selectionTools").waitFor();
    await page.click("#step");
    await shows(other, "#generation", "1");
    assert.equal(await other.isVisible("#selectionTools"), false);
    await other.keyboard.press("Delete");
    await other.click("#step");
    await shows(page, "#generation", "2");
    assert.equal(await done(), sh("life-step glider -n 2"));
  });

  playTest("the page works through a tunnel on another port, and reconnects", "life-parse glider", async ({ page, url }) => {
    const sockets = [];
    const tunnel = net.createServer(near => {
      const far = net.connect(new URL(url).port, "127.0.0.1");
      for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
      near.pipe(far).pipe(near);
    }).unref();
    await once(tunnel.listen(0, "127.0.0.1"), "listening");
    await page.goto(url.replace(/:\d+/, `:${tunnel.address().port}`));
    await shows(page, "#population", "5");
    for (const socket of sockets) socket.destroy();
    await shows(page, "#offline", /Trying again/);
    await page.locator("#offline").waitFor({ state: "hidden" });
    await page.click("#step");
    await shows(page, "#generation", "1");
  });
}
