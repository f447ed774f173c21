// What only the page with no server has: links, the embedded player, and storage.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { deflateSync } = require("node:zlib");
const { SITE, download, inspect, newTab, playTests, settle, sh, shows, until } = require("./driver.cjs");

const linkOf = text => `#v=1&data=${deflateSync(text).toString("base64url")}`;

/** Opens an address in a new tab of the same browser. */
async function visit(page, address) {
  const tab = await newTab(page.context());
  await tab.goto(address);
  await shows(tab, "#generation", /\d/);
  return tab;
}

if (SITE) {
  const playTest = playTests();

  for (const command of ["life-step tri-glider -n 3", "life-parse glider-4555", "life-soup --seed 1 --rule 313 --size 40 --grid torus"]) {
    playTest(`Share copies a link that holds the pattern, rule and view: ${command}`, command, async ({ page }) => {
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await page.click("#zoomOut");
      await page.click("#share");
      await shows(page, "#notice", /link/);
      const link = await page.evaluate(() => navigator.clipboard.readText());
      await page.click("#clear");
      await settle(page);
      const tab = await visit(page, link);
      assert.equal(sh("life-parse", (await download(tab, "#saveRle")).bytes), sh(command));
      assert.equal(await tab.textContent("#cellSize option"), await page.textContent("#cellSize option"));
    });
  }

  playTest("a link of version 1 opens", "true", async ({ page, url }) => {
    const tab = await visit(page, url + readFileSync("link-v1.txt", "utf8").trim());
    await shows(tab, "#speedText", "8 a second");
    assert.equal((await download(tab, "#saveRle")).bytes, "#CXRLE Pos=1,1 Gen=4\n#N glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
  });

  playTest("a bad link is refused with its reason, and the work stays", "life-parse glider", async ({ page, url }) => {
    for (const [fragment, reason] of [
      [linkOf("bo$2bo$3o!").slice(0, -3), /damaged/],
      [linkOf("4000000000o!"), /too large/],
      [linkOf(`${"b".repeat(1 << 24)}o!`), /1 MiB/],
      [linkOf("o!").replace("v=1", "v=2"), /later version/],
      ["#rule=<b>nonsense", /<b>nonsense/],
    ]) {
      await page.goto(url + fragment);
      await shows(page, "#notice", reason);
      assert.equal(await page.textContent("#population"), "5");
    }
  });

  playTest("each tab keeps its own work through a reload, and a new tab takes the newest", "life-parse glider", async ({ page, url }) => {
    await page.click("#step");
    await shows(page, "#generation", "1");
    await settle(page);
    const other = await visit(page, url);
    await shows(other, "#name", "glider");
    await other.goto(`${url}#pattern=pulsar`);
    await shows(other, "#name", "pulsar");
    await other.click("#step");
    await shows(other, "#generation", "1");
    await settle(other);
    for (const [tab, name] of [[page, "glider"], [other, "pulsar"]]) {
      await tab.reload();
      await shows(tab, "#generation", "1");
      assert.equal(await tab.textContent("#name"), name);
      await tab.click("#reset");
      await shows(tab, "#generation", "0");
    }
  });

  playTest("work that a link has replaced comes back by Undo after a reload", "life-parse glider", async ({ page, url }) => {
    await page.goto(`${url}#pattern=pulsar`);
    await shows(page, "#name", "pulsar");
    await settle(page);
    await page.reload();
    await shows(page, "#name", "pulsar");
    await page.click("#undo");
    await shows(page, "#name", "glider");
  });

  playTest("the embedded player runs a rule, stores nothing, and asks no other host", "life-parse glider", async ({ page, url }) => {
    const requests = [];
    page.context().on("request", request => requests.push(request.url()));
    const player = await visit(page, `${url}?embed#rule=Cyclic spirals`);
    await player.setViewportSize({ width: 400, height: 320 });
    await until(player, ({ session }) => session.status.generation > 5 && session.rule.name === "Cyclic spirals");
    assert.deepEqual([await player.isVisible("nav"), await player.isVisible("#run"), await player.isVisible("#openFull")], [false, true, true]);
    assert.ok((await player.locator("#board").boundingBox()).height > 200);
    assert.deepEqual(requests.filter(request => !request.startsWith(url)), []);
    assert.equal(await inspect(await visit(page, url), ({ session }) => session.status.name), "glider");
  });
}
