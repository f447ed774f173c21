// Measures life-play's page on a 4096x4096 soup: frames per second, and the time from a click to its picture.
// Run it with `bash tests/browser/run.sh speed.cjs`.

const { launch, play, sh, shows } = require("./driver.cjs");

const SECONDS = 5;
const CLICKS = 21;

async function framesPerSecond(page) {
  const generation = async () => Number(await page.getAttribute("#generation", "title"));
  const first = await generation();
  await page.click("#run");
  await page.waitForTimeout(1000 * SECONDS);
  await page.click("#run");
  await shows(page, "#run", "Run");
  // At this speed each generation is drawn.
  return (await generation() - first) / SECONDS;
}

/** The median and the longest time from a press to the animation frame that shows the changed population. */
async function clickMilliseconds(page) {
  await page.evaluate(() => {
    addEventListener("pointerdown", event => {
      window.latency = new Promise(resolve => {
        const observer = new MutationObserver(() => {
          observer.disconnect();
          requestAnimationFrame(() => resolve(performance.now() - event.timeStamp));
        });
        observer.observe(document.getElementById("population"), { childList: true });
      });
    }, true);
  });
  const times = [];
  for (let click = 0; click < CLICKS; click++) {
    await page.mouse.click(300 + 20 * click, 300);
    times.push(await page.evaluate(() => window.latency));
    await page.waitForTimeout(100);
  }
  times.sort((a, b) => a - b);
  return [times[CLICKS >> 1], times[CLICKS - 1]].map(Math.round);
}

(async () => {
  const browser = await launch();
  for (const cellSize of ["whole", "1", "8"]) {
    const { page, close } = await play(browser, sh("life-soup --seed 1 --size 4096 --grid torus"));
    if (cellSize !== "whole") await page.selectOption("#cellSize", cellSize);
    await page.fill("#speed", "6");
    const rate = await framesPerSecond(page);
    const clicks = cellSize === "whole" ? "" : `, a click takes ${(await clickMilliseconds(page)).join(" ms, at most ")} ms`;
    console.log(`cell size ${cellSize}: ${rate} frames a second${clicks}`);
    await close();
  }
  await browser.close();
})();
