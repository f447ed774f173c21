// The first screen, the gallery, Discover, the colours, and the layouts of a phone.

const assert = require("node:assert/strict");
const { TOUCH, canvasImage, cellsOf, empty, inspect, openPanel, playTests, settle, sh, shows, until } = require("./driver.cjs");

const playTest = playTests();

const countColours = (page, selector) => page.locator(selector).first().evaluate(canvas => {
  return new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size;
});

async function pause(page) {
  await page.click("#run");
  await shows(page, "#run", "Run");
  await settle(page);
  return inspect(page, ({ session }) => session.status.generation);
}

playTest("the first screen is running, beside pictures of the families", "true", async ({ page }) => {
  await shows(page, "#generation", /[1-9]/);
  await page.locator("#gallery canvas.drawn").nth(3).waitFor();
  assert.ok(await countColours(page, "#gallery button:has-text('Cyclic') canvas") >= 8);
  await page.click("#blank");
  await page.locator("#welcome").waitFor();
});

// One rule for each kind of kernel and tiling, so that the engines are checked wherever they run.
const STARTS = ["Cyclic spirals", "StarWars", "Bugs", "Frost N", "Critters", "Hodge", "Balloons", "Rule 110", "HexLife", "Bays 4546", "Bays pentagonal", "Bays 6855"];
const startLines = sh("cat ../../crates/life-core/src/rule/names/starts.txt").split("\n");
for (const name of STARTS) {
  playTest(`one click runs ${name}, as life-step does`, empty(), async ({ page, done }) => {
    await page.fill("#ruleSearch", name);
    await page.click(`#gallery span:text-is('${name}')`);
    await shows(page, "#name", name);
    await until(page, ({ session }) => session.status.generation > 12);
    const generation = await pause(page);
    const [grid, seed] = startLines.find(line => line.startsWith(`${name} = `)).split(" = ")[1].split(" ");
    const expected = sh(`life-soup --name ${seed} --rule '${name}' --grid ${grid} | life-step -n ${generation}`);
    assert.equal(cellsOf(await done()), cellsOf(expected));
  });
}

for (const rule of ["B3/S23", "B2/S35H", "B378/S2347"]) {
  playTest(`Discover finds objects of ${rule}, rarest first`, empty(rule), async ({ page, done }) => {
    await openPanel(page, "library");
    await page.click("#discover");
    await page.locator("#finds button").nth(1).waitFor();
    await page.click("#discover");
    await shows(page, "#discover", "Discover more");
    const counts = (await page.locator("#finds small").allTextContents()).map(text => Number(text.replace(/\D/g, "") || 1));
    assert.deepEqual(counts, counts.toSorted((a, b) => a - b));
    // A find with a grid of its own is opened, and any other is pasted.
    const hasOwnGrid = (await page.getAttribute("#finds button", "title")).includes("torus");
    await page.click("#finds button");
    await (hasOwnGrid ? shows(page, "#population", /[1-9]/) : page.locator("#selectionTools").waitFor());
    const ending = JSON.parse(sh("life-classify --format json", await done()));
    assert.ok(ending.period >= 1 && ending.generation === 0, JSON.stringify(ending));
  });
}

playTest("cells are coloured by age, until that is turned off", "life-soup --seed 1 --size 200 --grid torus", async ({ page }) => {
  await page.click("#run");
  await until(page, ({ session }) => session.status.generation > 12);
  await pause(page);
  const withAges = await countColours(page, "#board");
  await page.click("#ages");
  await settle(page);
  assert.ok(withAges > await countColours(page, "#board") + 10);
});

playTest("a glider in 3D is seen to move", "life-parse glider-4555", async ({ page }) => {
  const before = await canvasImage(page, "cubes");
  for (let step = 0; step < 4; step++) await page.click("#step");
  await shows(page, "#generation", "4");
  await settle(page);
  assert.notEqual(await canvasImage(page, "cubes"), before);
});

playTest("a crowded cube shows its cells", empty("3D4555"), async ({ page }) => {
  await openPanel(page, "rule");
  await page.fill("#width", "40");
  await page.click("#resize");
  await shows(page, "#explanation", /40x40x40/);
  await page.fill("#density", "35");
  await page.click("#fill");
  await until(page, ({ session }) => session.status.population > 20_000 && session.cubes.positions.length === 3 * session.status.population);
  await settle(page);
  assert.ok(await countColours(page, "#cubes") > 300);
});

for (const [width, height] of [[360, 640], [844, 390]]) {
  for (const [name, canvas] of [["glider", "#board"], ["glider-4555", "#cubes"]]) {
    playTest(`at ${width}x${height} ${name} gets most of the screen`, `life-parse ${name}`, async ({ page }) => {
      const grid = await page.locator(canvas).boundingBox();
      assert.ok(grid.width * grid.height > 0.68 * width * height, JSON.stringify(grid));
      await page.keyboard.press("Control+a");
      await page.locator("#selectionTools").waitFor();
      const buttons = await page.locator("#selectionTools").boundingBox();
      assert.ok(buttons.y + buttons.height <= grid.y);
      await page.tap("#deselect");
      await openPanel(page, "rule");
      for (const button of ["#fill", "#fit", "#run"]) {
        const { x, y, width: buttonWidth } = await page.locator(button).boundingBox();
        assert.ok(x + buttonWidth <= width && y < height, button);
        await page.tap(button, { trial: true });
      }
    }, { viewport: { width, height }, ...TOUCH });
  }
}
