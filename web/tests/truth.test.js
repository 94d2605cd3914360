// The page says only what is so.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { browserTests, eventually, shell } from "./support.js";

const test = browserTests();

test("a parent that spills is not said to give the board, and its timeline has only true steps", async (tab) => {
  await tab.load("o!");
  await tab.panel("Past");
  await tab.page.selectOption("#scope", "window");
  await eventually(async () => {
    await tab.click("A random one");
    await tab.shows("#layer", /in amber/);
    assert.match(await tab.text("#layer"), /with more cells outside its box/);
  });
  await tab.click("Start a new timeline from it");
  await tab.isAt(-1);
  await tab.panel("Save");
  const parent = `${await tab.download("rle")}`;
  await tab.click("Step forward");
  await tab.isAt(0, JSON.parse(shell(`efil run '${parent}' --gens 1 --json`)).population);
  assert.notEqual(await tab.text("#population"), "1");
});

test("an exact count that gives up leaves the estimate, and does not deny that there are parents", async (tab) => {
  await tab.load("x = 3, y = 3, rule = B3/S23:T12,12\nbo$2bo$3o!");
  await tab.panel("Past");
  await tab.click("Try to count them exactly");
  await tab.shows("#exact-count", /gave up/i);
  assert.match(await tab.text("#count"), /^estimate/i);
  assert.doesNotMatch(await tab.text("#past"), /no parent|--\w/i);
});

test("what is said of a search goes when the search is left", async (tab) => {
  await tab.load("text:HELLO");
  await tab.submit("#generation", "-900");
  await eventually(async () => assert((await tab.state("searchDepth")) > 1));
  await tab.click("Return to the start");
  await tab.rest();
  await tab.isAt(0);
  assert.equal(await tab.text("#notice"), "");
});

test("a Garden of Eden is named when its parent's generation is typed", async (tab) => {
  await tab.load("x = 2, y = 2, rule = B3/S23:T2,2\n2o$2o!");
  await tab.submit("#generation", "-1");
  await tab.shows("#notice", /This is a Garden of Eden/);
});

test("the command for a large pattern comes with the file that it names", async (tab, { t }) => {
  const folder = mkdtempSync(join(tmpdir(), "efil-"));
  t.after(() => rmSync(folder, { recursive: true }));
  await tab.panel("Open");
  await tab.fill("#soup-width", "70");
  await tab.submit("#soup-density", "60");
  await tab.submit("#generation", "7");
  await tab.isAt(7);
  await tab.panel("Save");
  const saver = tab.page.getByRole("button", { name: "save start.rle" });
  writeFileSync(join(folder, "start.rle"), await tab.download("rle", saver));
  const { population } = JSON.parse(shell(`cd '${folder}' && ${await tab.command("#board-command")} --json`));
  assert.equal(population, (await tab.state("board")).population);
});

test(
  "saving works once the server has dropped the tab, and says why not while it is down",
  async (tab, { server }) => {
    await tab.drag([4, 0]);
    await tab.panel("Save");
    await tab.shows("#board-command", /efil run/);
    await fetch(
      `${server.url}api/tabs/${await tab.page.evaluate(async () => (await import("/core/server.js")).tab.value)}/close`,
      { method: "POST" },
    );
    assert.match(`${await tab.download("rle")}`, /bo2bo\$/);
    await server.stop();
    for (const selector of ["#copy-rle", "[data-extension=rle]"]) {
      await tab.page.click(selector);
      await tab.shows("#notice", /server has stopped, so try this again/);
      await tab.click("Dismiss");
    }
  },
  { serve: ["glider"] },
);

test("a population is exact while it fits, and then rounded", async (tab) => {
  await tab.load("gosper-glider-gun");
  await tab.submit("#generation", "10^9");
  await tab.isAt(1e9, "166,666,713");
  const abridged = (number) =>
    tab.page.evaluate(async (number) => (await import("/core/words.js")).abridged(number, 3), number);
  assert.deepEqual(await Promise.all(["1000", "1666", "9996", "1200"].map(abridged)), [
    "1e3",
    "≈1.67e3",
    "≈1e4",
    "1.2e3",
  ]);
});
