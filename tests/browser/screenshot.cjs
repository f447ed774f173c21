// Takes the picture of life-play that the README and the manual show.

const path = require("node:path");
const { launch, play, sh } = require("./driver.cjs");

async function main() {
  const browser = await launch();
  const game = await play(browser, sh("life-step gosper-gun -n 90"), { viewport: { width: 1100, height: 620 } });
  await game.page.waitForLoadState("networkidle");
  await game.page.screenshot({ path: path.join(__dirname, "../../docs/play.png") });
  await game.close();
  await browser.close();
}

main();
