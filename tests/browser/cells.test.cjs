// No cell is lost without a word, and what a command acts on is what the user sees.

const assert = require("node:assert/strict");
const { PHONE, canvasImage, cellsOf, drag, empty, inspect, openFile, openPanel, playTests, settle, sh, shows, touch, type, until } = require("./driver.cjs");

const playTest = playTests();

const selection = page => inspect(page, ({ session }) => session.status.selection);

async function place(page, name) {
  await openPanel(page, "library");
  await page.click(`#library span:text-is('${name}')`);
  await page.locator("#selectionTools").waitFor();
}

async function step(page, count, generation = count) {
  for (let done = 0; done < count; done++) await page.click("#step");
  await shows(page, "#generation", String(generation));
}

playTest("a pattern that is dragged over the edge of a torus wraps", empty("B3/S23:T20,20"), async ({ page, pixel, done }) => {
  await place(page, "glider");
  await drag(page, await pixel(0, 0), await pixel(9, 0));
  await until(page, ({ session }) => session.status.bounds[2] === 20);
  assert.equal(cellsOf(await done()), cellsOf(sh("life-parse glider --grid torus:20x20 | life-edit --move 9,0")));
});

playTest("cells beyond a dead edge wait in the selection, and their loss is announced", empty("B3/S23:P20,20"), async ({ page, pixel }) => {
  await place(page, "glider");
  await drag(page, await pixel(0, 0), await pixel(9, 0));
  await shows(page, "#unplaced", /2 selected cells/);
  await page.keyboard.press("ArrowLeft");
  await shows(page, "#population", "5");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Escape");
  await shows(page, "#notice", /2 cells did not fit/);
});

playTest("a new grid has room for the pattern, and any change of size is announced", "life-soup --seed 1 --size 99x70", async ({ page }) => {
  const population = await page.textContent("#population");
  await openPanel(page, "rule");
  await page.selectOption("#edges", "torus");
  await shows(page, "#explanation", /torus/);
  await settle(page);
  for (const [field, digits] of [["#width", "101"], ["#height", "75"]]) {
    await page.focus(field);
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type(digits);
  }
  await page.keyboard.press("Enter");
  await shows(page, "#explanation", /101x75/);
  await page.selectOption("#tiling", "triangles");
  await shows(page, "#notice", /102x76/);
  await shows(page, "#explanation", /102x76/);
  assert.equal(await page.textContent("#population"), population);
});

playTest("Random with no density suits the rule, and a bad density changes nothing", empty("Cyclic spirals:T100,100"), async ({ page }) => {
  await page.fill("#density", "0");
  await page.click("#fill");
  await settle(page);
  assert.equal(await page.textContent("#population"), "0");
  await page.fill("#density", "");
  await page.click("#fill");
  await shows(page, "#population", /^8,[5-9]\d\d$/);
});

playTest("a selection in 3D shows that it goes through every layer", "life-parse glider-4555", async ({ page }) => {
  const before = await canvasImage(page, "cubes");
  await page.keyboard.press("Control+a");
  await page.locator("#allLayers").waitFor();
  await settle(page);
  assert.notEqual(await canvasImage(page, "cubes"), before);
});

playTest("running ends the selection, so Identify is about the glider", empty(), async ({ page }) => {
  await place(page, "glider");
  await page.click("#run");
  await shows(page, "#generation", /\d\d/);
  await page.click("#run");
  await page.keyboard.press("i");
  await shows(page, "#card", /spaceship/);
  await page.click("#clear");
  await shows(page, "#population", "0");
  assert.equal(await page.textContent("#card"), "");
  assert.equal(await page.textContent("#name"), "Life");
});

playTest("each drag is one undo step, which brings the selection back", "life-parse pulsar", async ({ page, pixel }) => {
  await place(page, "glider");
  const [placed, population] = [await selection(page), await page.textContent("#population")];
  const [x, y] = placed;
  await drag(page, await pixel(x, y), await pixel(x + 9, y));
  await until(page, `({ session }) => session.status.selection[0] === ${x + 9}`);
  await drag(page, await pixel(x + 9, y), await pixel(x + 9, y + 5));
  await until(page, `({ session }) => session.status.selection[1] === ${y + 5}`);
  await page.click("#undo");
  await until(page, `({ session }) => String(session.status.selection) === "${x + 9},${y},3,3"`);
  await page.click("#undo");
  await shows(page, "#population", population);
  await page.keyboard.press("Delete");
  await shows(page, "#population", "48");
});

playTest("one stroke while the pattern runs is one undo step", "life-parse blinker", async ({ page, pixel }) => {
  await page.click("#run");
  await page.mouse.move(...await pixel(-12, 8));
  await page.mouse.down();
  for (const x of [-6, 0, 6]) {
    await until(page, `({ session }) => session.status.generation > ${await page.textContent("#generation")}`);
    await page.mouse.move(...await pixel(x, 8));
  }
  await page.mouse.up();
  await page.click("#run");
  await settle(page);
  // The first undo takes back the steps that ran after the stroke, if there were any.
  await page.click("#undo");
  await settle(page);
  if (await page.textContent("#population") !== "3") await page.click("#undo");
  await shows(page, "#population", "3");
});

playTest("Reset and Step back keep the rule that is now chosen", "life-soup --seed 1", async ({ page, done }) => {
  await step(page, 3);
  await openPanel(page, "rule");
  await type(page, "#ruleText", "HighLife");
  await page.click("#stepBack");
  await shows(page, "#generation", "2");
  assert.equal(await page.inputValue("#ruleText"), "B36/S23");
  await page.click("#reset");
  await shows(page, "#generation", "0");
  assert.equal(await done(), sh("life-soup --seed 1 --rule HighLife"));
});

playTest("Reset keeps a pattern that was placed during the run, and an opened file waits", "life-parse pulsar", async ({ page }) => {
  await step(page, 3);
  await place(page, "block");
  const population = await page.textContent("#population");
  await step(page, 2, 5);
  await page.click("#reset");
  await shows(page, "#generation", "3");
  assert.equal(await page.textContent("#population"), population);
  await page.click("#run");
  await openFile(page, sh("life-parse acorn"));
  assert.deepEqual([await page.textContent("#run"), await page.textContent("#generation")], ["Run", "0"]);
});

playTest("a selection on hexagons is the rectangle that was dragged", "life-soup --rule B2/S35H --size 16 --density 1", async ({ page, pixel }) => {
  await page.click("button[data-tool=select]");
  // The second cell lies three cells to the right of the first on the screen.
  await drag(page, await pixel(4, 2), await pixel(11, 10));
  await page.locator("#selectionTools").waitFor();
  await page.keyboard.press("Delete");
  await shows(page, "#population", String(256 - 4 * 9));
});

playTest("a stroke leaves no gaps when the view is far out", "printf 'o3998bo!'", async ({ page, pixel, done }) => {
  await drag(page, await pixel(1000, 500), await pixel(3000, 500));
  await shows(page, "#population", /^(1,99\d|2,00\d)$/);
  assert.match(await done(), /\$\d+b\d{4}o!/);
});

playTest("LifeHistory is pasted into Life under the pointer", "life-parse block", async ({ page, pixel, done }) => {
  await page.mouse.move(...await pixel(11, 0));
  await shows(page, "#coordinates", "11, 0");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "x = 5, y = 1, rule = LifeHistory\nBACAD!");
    document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await shows(page, "#population", "7");
  assert.match(await done(), /\n2o8b3o\$2o!/);
});

playTest("a pinch whose first finger has moved leaves no cells", "life-parse block", async ({ page, done }) => {
  await touch(page, [[100, 300]], [[130, 300]], [[160, 300]], [[160, 300], [260, 300]], [[180, 300], [240, 300]]);
  await settle(page);
  assert.equal(await done(), sh("life-parse block"));
}, PHONE);
