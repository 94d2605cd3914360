// The timeline, and what the page says of past and future.

import assert from "node:assert/strict";
import { browserTests, eventually, shell } from "./support.js";

const test = browserTests();

const layer = (tab) => tab.page.evaluate(async () => (await import("/core/state.js")).layer.value?.kind ?? null);

test(
  "one click on the first screen goes backward, and playing comes back to the pattern",
  async (tab) => {
    const population = await tab.text("#population");
    const start = await tab.painted(0, 0, 12, 5);
    await tab.click("← Go back in time");
    await tab.isAt(-3);
    assert.notEqual(await tab.painted(0, 0, 12, 5), start);
    await tab.click("Watch it happen");
    await tab.isAt(0, population);
    await tab.page.getByRole("button", { name: "Play" }).waitFor();
    assert.equal(await tab.painted(0, 0, 12, 5), start);
  },
  { serve: [] },
);

test("playing, stepping, scrubbing and jumping move along one timeline, and an edit starts another", async (tab) => {
  await tab.click("Play");
  await eventually(async () => assert(Number(await tab.page.inputValue("#generation")) > 3));
  await tab.click("Pause");
  await tab.submit("#generation", "10^9");
  await tab.isAt(1_000_000_000, 5);
  assert.equal(await tab.painted(250_000_000, 250_000_000, 3, 3), ".O. ..O OOO");
  await tab.click("Step back");
  await tab.isAt(999_999_999);
  await tab.page.click("#timeline", { position: { x: 2, y: 20 } });
  await tab.isAt(-6);
  await tab.page.focus("#timeline");
  await tab.press("PageUp");
  await tab.isAt(4);
  await tab.drag([0, 0]);
  await tab.isAt(0, 6);
  await tab.click("Undo");
  await tab.isAt(4, 5);
});

test("of a huge pattern, only what is in view is sent", async (tab) => {
  const sizes = [];
  tab.page.on("response", (response) => sizes.push(Number(response.headers()["content-length"] ?? 0)));
  await tab.load("gosper-glider-gun");
  await tab.submit("#generation", "1e30");
  await tab.isAt(10n ** 30n, "≈1.67e29");
  await tab.drag([0, 0]);
  await tab.shows("#notice", /Zoom in/);
  assert(Math.max(...sizes) < 2e6);
});

test("exact counts and estimates are told apart, and each command line gives the same answer", async (tab) => {
  await tab.load("x = 3, y = 3, rule = B3/S23:T6,6\nbo$2bo$3o!");
  await tab.panel("Past");
  await tab.shows("#count", /exact count\s+129,489 parents/i);
  assert.match(shell(await tab.command("#count")), /129,?489/);
  await tab.load("x = 3, y = 3, rule = B3/S23:T11,11\nbo$2bo$3o!");
  await tab.panel("Past");
  await tab.shows("#count", /^estimate\s+About .*95% confidence/is);
  const { log10 } = JSON.parse(shell(`${await tab.command("#count")} --json`));
  assert.equal(await tab.text("#count .figure sup"), `${Math.floor(log10)}`);
});

test("each kind of parent is laid over the board, and can be stepped back to", async (tab) => {
  await tab.load("blinker");
  await tab.panel("Past");
  for (const [button, text, kind] of [
    ["Another one", /number 1/i, "cells"],
    ["Another one", /number 2/i, "cells"],
    ["A random one", /equally likely/, "cells"],
    ["A symmetric one", /symmetric/i, "cells"],
    ["Forced cells", /can be either/, "forced"],
    ["Each cell's chance", /^estimate/i, "chances"],
    ["The smallest", /proved smallest\s+The 3 cells/i, "cells"],
  ]) {
    await tab.click(button);
    await tab.shows("#layer", text);
    assert.equal(await layer(tab), kind);
    assert.match(await tab.text("#layer"), /within margin 1/);
  }
  await tab.click("Step back to this parent");
  await tab.isAt(-1, 3);
  assert.equal(await layer(tab), null);
  assert.equal(await tab.text("#layer"), "");
});

test("ancestors several generations back are counted, and stepped back to", async (tab) => {
  await tab.load("x = 3, y = 1, rule = B3/S23:T4,4\n3o!");
  await tab.panel("Past");
  await tab.fill("#depth", "2");
  await tab.page.locator("#depth").blur();
  await tab.shows("#count", /exact count\s+[\d,]+ ancestors/i);
  const [shown] = (await tab.text("#count .figure")).replaceAll(",", "").split(" ");
  assert.match(await tab.command("#count"), /--gens 2/);
  assert.equal(shell(await tab.command("#count")).trim(), shown);
  await tab.click("A random one");
  await tab.click("Step back to this ancestor");
  await tab.isAt(-2);
  await tab.click("Return to the start");
  await tab.isAt(0, 3);
});

test("too little room for a parent does not read as a Garden of Eden", async (tab) => {
  await tab.load("o!");
  await tab.panel("Past");
  await tab.page.selectOption("#scope", "0");
  await tab.shows("#count", /no parent lies inside the dashed line/);
  await tab.shows("#eden", /It has a parent/);
});

test("a Garden of Eden shows its orphan, and the nearest board that has a parent", async (tab) => {
  await tab.load("x = 2, y = 2, rule = B3/S23:T2,2\n2o$2o!");
  await tab.click("Step back");
  await tab.shows("#notice", /Garden of Eden/);
  await tab.shows("#eden", /proved\s+No parents.*orphan/is);
  assert.equal(await layer(tab), "orphan");
  await tab.click("Find the nearest board with a parent");
  await tab.shows("#layer", /proved nearest.*differs from this one in 2 cells/is);
  await tab.click("Use that board");
  await tab.isAt(0, 2);
  await tab.shows("#count", /exact count/i);
  await tab.click("Step back");
  await tab.isAt(-1);
});

test("the future has the peak, the lifespan, the cycle and the census", async (tab) => {
  await tab.panel("Future");
  await tab.shows("#fate", /repeats every 4 generations, moved 1 right and 1 down/);
  await tab.load("r-pentomino");
  await tab.panel("Future");
  await tab.shows("#fate", /319 cells at generation 821.*settles at generation 1,103/s);
  await tab.shows("#census", /block\s+still life: never changes\s+× 8/);
  assert.equal(await tab.page.locator("#census svg").count(), 7);
  await tab.click("generation 821");
  await tab.isAt(821, 319);
  await tab.panel("Save");
  await tab.shows("#board-command", /--gens 821/);
  assert.equal(JSON.parse(shell(`${await tab.command("#board-command")} --json`)).population, "319");
});
