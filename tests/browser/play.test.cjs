// life-play's page. What it does to the cells is compared with life-step and life-edit.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const {
  PHONE, SITE, canvasImage, cellsOf, download, drag, empty, openPanel, playTests, settle, sh, shows, touch, type, until,
} = require("./driver.cjs");

const playTest = playTests();

for (const [tiling, name] of [["squares", "glider"], ["hexagons", "hex-glider"], ["triangles", "tri-glider"], ["pentagons", "pent-glider"]]) {
  playTest(`a glider drawn on ${tiling} runs as in life-step`, empty(), async ({ page, pixel, done }) => {
    const rule = JSON.parse(sh(`life-parse --info --format json ${name}`)).rule;
    await openPanel(page, "rule");
    await page.selectOption("#tiling", tiling);
    await settle(page);
    await type(page, "#ruleText", rule);
    await until(page, `({ session }) => session.status.rule === "${rule}"`);
    await page.click("#fit");
    const cells = [...sh(`life-parse --to life106 ${name}`).matchAll(/^(-?\d+) (-?\d+)$/gm)];
    for (const [, x, y] of cells) await page.mouse.click(...await pixel(Number(x), Number(y)));
    await shows(page, "#population", String(cells.length));
    for (let step = 0; step < 6; step++) await page.click("#step");
    await shows(page, "#generation", "6");
    await page.click("#stepBack");
    await shows(page, "#generation", "5");
    assert.equal(cellsOf(await done()), cellsOf(sh(`life-step -n 5 ${name}`)));
  });
}

const RUNS = [
  "life-parse gosper-gun",
  "life-parse brain-ship",
  "life-parse line-30",
  "life-soup --seed 1 --rule 3D6855 --size 14x14x14 --density 25% --grid torus",
  "life-soup --seed 1 --rule tlife --size 99x70 --grid torus",
];
for (const command of RUNS) {
  playTest(`running, pausing and reloading give life-step's cells: ${command}`, command, async ({ page, done }) => {
    await page.click("#zoomOut");
    await page.keyboard.press("Space");
    await shows(page, "#generation", /\d\d/);
    await page.keyboard.press("Space");
    await shows(page, "#run", "Run");
    await settle(page);
    const generation = await page.textContent("#generation");
    const cellSize = await page.textContent("#cellSize option");
    await page.reload();
    await shows(page, "#generation", generation);
    assert.equal(await page.textContent("#cellSize option"), cellSize);
    assert.equal(await done(), sh(`${command} | life-step -n ${generation}`));
  });
}

playTest("the highest speed jumps by HashLife, and Reset returns", "life-parse gosper-gun", async ({ page, done }) => {
  await page.click("#follow");
  await page.press("#speed", "End");
  await shows(page, "#speedText", /2\^64/);
  await page.click("#step");
  await shows(page, "#generation", "1.844e19");
  await shows(page, "#cellSize option:first-child", /1:\de\+1/);
  await page.click("#reset");
  await shows(page, "#generation", "0");
  await page.click("#undo");
  assert.equal(await done(), sh("life-step gosper-gun -n 2^64"));
});

playTest("a step that would never end can be stopped", "life-soup --seed 1 --rule Seeds", async ({ page, done }) => {
  await page.press("#speed", "End");
  await shows(page, "#speedText", /2\^64/);
  await page.click("#step");
  await shows(page, "#run", "Stop");
  await page.click("#run");
  await shows(page, "#run", "Run");
  assert.equal(await done(), sh("life-soup --seed 1 --rule Seeds"));
});

playTest("the rule and the grid change by name, counts and text", "life-parse glider", async ({ page, done }) => {
  await openPanel(page, "rule");
  await page.click("#birth button:text-is('6')");
  await shows(page, "#explanation", /HighLife/);
  await type(page, "#ruleText", "Maze");
  await shows(page, "#explanation", /Maze/);
  await page.selectOption("#edges", "torus");
  await shows(page, "#explanation", /64x64/);
  await type(page, "#width", "30");
  await shows(page, "#explanation", /30x64/);
  assert.match(await done(), /rule = B3\/S12345:T30,64\n/);
});

playTest("a stroke can be erased, undone and redone, in any state", empty("//4"), async ({ page, pixel, done }) => {
  await page.fill("#state", "3");
  await page.press("#state", "Tab");
  await drag(page, await pixel(0, 0), await pixel(5, 0));
  await shows(page, "#population", "6");
  await page.click("button[data-tool=erase]");
  await drag(page, await pixel(1, 0), await pixel(2, 0));
  await shows(page, "#population", "4");
  await page.click("#undo");
  await shows(page, "#population", "6");
  await page.click("#redo");
  assert.match(await done(), /\nC2\.3C!/);
});

playTest("a selection is moved, flipped, copied, pasted and identified", "life-parse glider", async ({ page, pixel, done }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("button[data-tool=select]");
  await drag(page, await pixel(0, 0), await pixel(2, 2));
  await page.locator("#selectionTools").waitFor();
  await page.click("#copy");
  await shows(page, "#notice", /Copied/);
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /x = 3, y = 3, rule = B3\/S23\nbo\$2bo\$3o!/);
  await drag(page, await pixel(1, 1), await pixel(9, 1));
  await until(page, ({ session }) => session.status.selection[0] === 8);
  await page.click("#flipX");
  await page.mouse.move(...await pixel(1, 1));
  await page.keyboard.press("Control+v");
  await shows(page, "#population", "10");
  await page.keyboard.press("i");
  await shows(page, "#card", /spaceship.*xq4_153/);
  assert.match(await done(), /\nbo7bo\$2bo5bo\$3o5b3o!/);
});

playTest("the library follows the rule, and files go in and out", empty(), async ({ page, done }) => {
  await openPanel(page, "library");
  await page.locator("#library span:text-is('pulsar')").waitFor();
  assert.equal(await page.locator("#library span:text-is('hex-glider')").count(), 0);
  await page.check("#allRules");
  await page.click("#library span:text-is('hex-glider')");
  await shows(page, "#name", "hex-glider");
  await openPanel(page, "file");
  assert.deepEqual(await download(page, "#saveRle"), { name: "hex-glider.rle", bytes: sh("life-parse hex-glider") });
  assert.match((await download(page, "#savePng")).bytes, /^\x89PNG/);
  await page.fill("#frames", "3");
  assert.match((await download(page, "#saveGif")).bytes, /^GIF89a/);
  const workbook = [...readFileSync("../boards/plain.xlsx")];
  await page.evaluate(bytes => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "plain.xlsx"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, workbook);
  await until(page, ({ session }) => session.rule.tiling === "squares");
  assert.equal(cellsOf(await done()), cellsOf(sh("life-parse ../boards/plain.xlsx")));
});

playTest("a random fill has the chosen density", "life-soup --size 100 --grid torus", async ({ page, done }) => {
  await page.click("#clear");
  await shows(page, "#population", "0");
  await page.fill("#density", "20");
  await page.click("#fill");
  const { population } = JSON.parse(sh("life-parse --info --format json", await done()));
  assert.ok(Math.abs(population - 2000) < 300, population);
});

playTest("cubes are drawn layer by layer, and turned by dragging", empty("3D4555"), async ({ page, pixel, done }) => {
  for (const [layer, population] of [["0", "1"], ["2", "2"]]) {
    await page.fill("#layer", layer);
    // The click comes while the field still has the focus.
    await page.mouse.click(...await pixel(0, 0));
    await shows(page, "#population", population);
  }
  await settle(page);
  const before = await canvasImage(page, "cubes");
  const { x, y } = await page.locator("#cubes").boundingBox();
  await drag(page, [x + 50, y + 200], [x + 150, y + 200]);
  await settle(page);
  assert.notEqual(await canvasImage(page, "cubes"), before);
  assert.match(await done(), /o\/\/o!/);
});

playTest("the keyboard alone draws, selects and turns", empty(), async ({ page, done }) => {
  for (const key of ["Enter", "ArrowRight", "Enter", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#population", "3");
  for (const key of ["Shift+ArrowLeft", "Shift+ArrowLeft", "t"]) await page.keyboard.press(key);
  assert.match(await done(), /\no\$o\$o!/);
});

playTest("on a phone a tap draws and a pinch only zooms", "life-parse block", async ({ page, pixel, done }) => {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await touch(page, [[150, 300], [250, 300]], [[175, 300], [225, 300]]);
  await shows(page, "#cellSize option:first-child", "12 px");
  await page.touchscreen.tap(...await pixel(1, 1));
  await shows(page, "#population", "3");
  assert.match(await done(), /\n2o\$o!/);
}, PHONE);

const MARKUP = "printf '#N <img src=x>\\n#C <script>alert(1)</script>\\n2o$2o!'";
playTest("names and comments stay text", MARKUP, async ({ page }) => {
  assert.equal(await page.textContent("#name"), "<img src=x>");
  assert.equal(await page.textContent("#comments"), "<script>alert(1)</script>");
});

if (!SITE) {
  playTest("an interrupt writes the pattern", "life-parse block", async ({ server, output }) => {
    server.kill("SIGINT");
    assert.equal(await output, sh("life-parse block"));
  });
}
