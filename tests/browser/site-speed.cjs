// Measures the page that `make web` builds: its download, its rate of frames, its engines beside life-step, and Stop.
// Run it with `SITE=$PWD/target/site bash tests/browser/run.sh site-speed.cjs`.

const { readFileSync, readdirSync } = require("node:fs");
const path = require("node:path");
const { gzipSync } = require("node:zlib");
const { SITE, launch, play, sh, shows } = require("./driver.cjs");

const SECONDS = 5;
const ROUNDS = 5;
/** The level of speed whose step is one generation. Each level above it doubles the step. */
const LAST_SLOW_LEVEL = 6;
/** A soup, and the power of two of the generations that it is run for. */
const RACES = [
  ["--size 1024 --grid torus", 14],
  ["--size 1024 --grid torus --rule B357/S1358", 13],
  ["--size 1024 --grid torus --rule StarWars", 12],
  ["--size 1024 --grid torus --rule tlife", 11],
];

const setSpeed = (page, level) => page.evaluate(async level => (await import("./frames.js")).perform("speed", { level }), level);

/** The milliseconds from a click on a button until the text of an element changes. */
const timeClick = (page, button, changed) => page.evaluate(([button, changed]) => new Promise(resolve => {
  const started = performance.now();
  new MutationObserver(() => resolve(performance.now() - started)).observe(document.getElementById(changed), { childList: true });
  document.getElementById(button).click();
}), [button, changed]);

async function withSoup(browser, flags, measure) {
  const soup = sh(`life-soup --seed 1 ${flags}`);
  const game = await play(browser, soup);
  await measure(game.page, soup);
  await game.close();
}

async function main() {
  const bytes = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(path.join(SITE, name))).length, 0);
  console.log(`all files, gzipped: ${(bytes / 1e6).toFixed(2)} MB`);
  const browser = await launch();

  await withSoup(browser, "--size 1024 --grid torus", async page => {
    await setSpeed(page, LAST_SLOW_LEVEL);
    await timeClick(page, "run", "generation");
    const rate = await page.evaluate(async seconds => {
      const sample = () => [Number(document.getElementById("generation").title), performance.now() / 1000];
      const first = sample();
      await new Promise(resolve => setTimeout(resolve, 1000 * seconds));
      const last = sample();
      return (last[0] - first[0]) / (last[1] - first[1]);
    }, SECONDS);
    console.log(`a 1024x1024 soup: ${rate.toFixed(1)} generations a second`);
  });

  for (const [flags, power] of RACES) {
    await withSoup(browser, flags, async (page, soup) => {
      await setSpeed(page, LAST_SLOW_LEVEL + power);
      let [inBrowser, native] = [Infinity, Infinity];
      for (let round = 0; round < ROUNDS; round++) {
        inBrowser = Math.min(inBrowser, await timeClick(page, "step", "generation"));
        await timeClick(page, "reset", "generation");
        const started = performance.now();
        sh(`LIFE_SIMD=avx2 life-step --threads 1 -n 2^${power} > /dev/null`, soup);
        native = Math.min(native, performance.now() - started);
      }
      console.log(`${flags}, 2^${power} generations: ${Math.round(inBrowser)} ms, ${(native / inBrowser).toFixed(2)} of life-step's speed`);
    });
  }

  await withSoup(browser, "--rule Seeds", async page => {
    await setSpeed(page, LAST_SLOW_LEVEL + 64);
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await page.click("#step");
      await shows(page, "#run", "Stop");
      await page.waitForTimeout(1000);
      times.push(await timeClick(page, "run", "run"));
    }
    console.log(`Stop: at most ${Math.round(Math.max(...times))} ms`);
  });
  await browser.close();
}

main();
