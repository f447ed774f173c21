// Takes the picture of life-play that the README and the manual show.

const path = require("node:path");
const { launch, play, settle, until } = require("./driver.cjs");

async function main() {
  const browser = await launch();
  const { page, close } = await play(browser, "", { viewport: { width: 1200, height: 720 }, colorScheme: "dark" });
  await page.click("#gallery span:text-is('Cyclic')");
  await page.click("#allFamilies");
  await until(page, ({ session }) => session.rule.name === "Cyclic spirals" && session.status.generation > 150);
  await page.locator("#gallery canvas.drawn").nth(7).waitFor();
  await page.mouse.move(0, 0);
  await settle(page);
  await page.screenshot({ path: path.join(__dirname, "../../docs/play.png") });
  await close();
  await browser.close();
}

main();
