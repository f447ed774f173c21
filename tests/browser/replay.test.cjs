// The page that `life-render --to html` writes.

const assert = require("node:assert/strict");
const { after, before, test } = require("node:test");
const { PHONE, drag, launch, newPage, sh, shows, touch } = require("./driver.cjs");

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

function pageTest(name, command, body, options) {
  test(name, async () => {
    const page = await newPage(browser, options);
    await page.setContent(sh(`${command} --to html`));
    await shows(page, "#caption", /generation/);
    await body(page);
    assert.deepEqual(page.errors, []);
    await page.context().close();
  });
}

const STILL = { reducedMotion: "reduce" };
const image = page => page.evaluate(() => document.getElementById("board").toDataURL());

/** The number of pixels whose green differs clearly from that of the corner. */
const countDrawnPixels = (page, contrast = 60) => page.evaluate(contrast => {
  const canvas = document.getElementById("board");
  const rgba = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return rgba.filter((level, index) => index % 4 === 1 && Math.abs(level - rgba[1]) > contrast).length;
}, contrast);

for (const name of ["glider", "hex-glider", "pent-glider", "brain-ship", "line-30", "glider-4555"]) {
  pageTest(`${name} plays, pauses, slides, moves, zooms and fits`, `life-render ${name} -n 40`, async page => {
    await shows(page, "#caption", /generation [3-9],/);
    await page.click("#fit");
    await page.keyboard.press("Space");
    await shows(page, "#play", "Play");
    await page.fill("#slider", "20");
    await shows(page, "#caption", /generation 20,/);
    const [fitted, drawn] = [await image(page), await countDrawnPixels(page)];
    await drag(page, [300, 300], [360, 300]);
    assert.notEqual(await image(page), fitted);
    await page.click("#fit");
    await page.click("#out");
    assert.ok(await countDrawnPixels(page) < 0.75 * drawn);
    await page.click("#fit");
    assert.equal(await image(page), fitted);
  });
}

pageTest("one frame has a hint in place of Play", "life-render glider", async page => {
  assert.deepEqual([await page.isVisible("#hint"), await page.isVisible("#play")], [true, false]);
});

for (const [name, key] of [["glider", "Shift+ArrowDown"], ["glider-4555", "Shift+ArrowLeft"], ["glider-4555", "h"]]) {
  pageTest(`${key} moves or turns ${name}, and its RLE is there to copy`, `life-render ${name} -n 4`, async page => {
    assert.equal(await page.getAttribute("#turnHint", "hidden") === null, name === "glider-4555");
    const before = await image(page);
    await page.keyboard.press(key);
    assert.notEqual(await image(page), before);
    await page.click("summary");
    await page.click("#copy");
    assert.equal(await page.textContent("#rle"), sh(`life-parse ${name}`));
  }, STILL);
}

pageTest("unrelated patterns each have their own title", "life-render glider block", async page => {
  await page.click("#forward");
  await shows(page, "#title", /block \(2 of 2\)/);
});

pageTest("the last dying state can be seen", "printf 'x=1,y=1,rule=//9\\nH!' | life-render --no-grid-lines", async page => {
  assert.ok(await countDrawnPixels(page, 25) > 1000);
});

pageTest("a phone gets sharp cells, large buttons, the dark theme and a pinch", "life-render glider -n 4", async page => {
  const board = await page.evaluate(() => {
    const canvas = document.getElementById("board");
    return { ratio: canvas.width / canvas.clientWidth, red: canvas.getContext("2d").getImageData(0, 0, 1, 1).data[0] };
  });
  assert.ok(board.ratio === 2 && board.red < 60, JSON.stringify(board));
  assert.ok((await page.locator("#forward").boundingBox()).height >= 44);
  const drawn = await countDrawnPixels(page);
  await touch(page, [[150, 300], [250, 300]], [[175, 300], [225, 300]]);
  assert.ok(await countDrawnPixels(page) < drawn / 2);
}, { ...PHONE, ...STILL, colorScheme: "dark" });

const MARKUP = `printf '#N </title><script>window.ran=1</script>\\n#C <img src=x onerror="window.ran=1">\\no!'`;
for (const [kind, command] of [["one pattern", `${MARKUP} | life-render`], ["several", `${MARKUP} | life-render - block`]]) {
  pageTest(`markup in the name of ${kind} stays text`, command, async page => {
    assert.equal(await page.evaluate(() => Boolean(window.ran) || document.images.length > 0), false);
    await shows(page, "#title", /<script>/);
  });
}
