// No work is lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTests, eventually, IS_FIREFOX, startServer, Tab } from "./support.js";

const test = browserTests();
const GLIDER = ".O. ..O OOO";

/** Waits until the browser has stored a record that `holds`. */
const isStored = (tab, holds) =>
  eventually(async () => {
    const kept = await tab.page.evaluate(async () => {
      const outcome = (request) => new Promise((resolve) => request.addEventListener("success", resolve));
      const database = (await outcome(indexedDB.open("efil"))).target.result;
      const request = database.transaction("histories").objectStore("histories").get(sessionStorage.record);
      return (await outcome(request)).target.result;
    });
    assert(holds(kept));
  });

/** Stores records as if closed tabs had left them. */
const store = (tab, records) =>
  tab.page.evaluate(async (records) => {
    const opened = await new Promise((resolve) => indexedDB.open("efil").addEventListener("success", resolve));
    const transaction = opened.target.result.transaction("histories", "readwrite");
    for (const [key, record] of records) transaction.objectStore("histories").put(record, key);
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }, records);

test("a closed tab's drawing comes back, however many examples were looked at since", async (tab, {
  context,
  server,
}) => {
  await tab.drag([4, 0], [4, 2]);
  await isStored(tab, (kept) => kept.done.length === 1);
  const example = { version: 1, saved: "", done: [], undone: [] };
  await store(
    tab,
    Array.from({ length: 40 }, (_, later) => [`${Date.now() + later} example`, example]),
  );
  await tab.page.close();
  await (await Tab.open(context, server.url)).page.close();
  const again = await Tab.open(context, server.url);
  await again.page.getByRole("button", { name: "Go on with your last drawing" }).waitFor();
  await again.panel("Open");
  await again.page.locator("#recent-list button", { hasText: "8 cells" }).click();
  await again.isAt(0, 8);
  await again.click("Undo");
  await again.isAt(0, 5);
});

test("a record of the first version opens, with its past and what can be undone", async (tab) => {
  await store(tab, [
    [
      "1700000000000 old",
      JSON.parse(readFileSync(new URL("../../tests/released/f15fcd1/page-record.json", import.meta.url))),
    ],
  ]);
  await tab.panel("Open");
  await tab.page.locator("#recent-list button").click();
  await tab.isAt(0, 8);
  assert.equal((await tab.state("board")).earliest, "-1");
  await tab.click("Undo");
  await tab.isAt(0, 5);
});

test("an edit during a search applies to the board on show", async (tab) => {
  await tab.load("text:HELLO");
  const [population, place] = [Number(await tab.text("#population")), await tab.place(-2, -2)];
  await tab.submit("#generation", "-900");
  await eventually(async () => assert((await tab.state("searchDepth")) > 0));
  await tab.page.mouse.click(...place);
  await tab.isAt(0, population + 1);
  await tab.click("Undo");
  await tab.isAt(0, population);
});

test("stepping back to a parent of an ancestor keeps the start", async (tab) => {
  await tab.submit("#generation", "-2");
  await tab.isAt(-2);
  await tab.panel("Past");
  await tab.page.selectOption("#scope", "3");
  await tab.click("Another one");
  await tab.click("Step back to this parent");
  await tab.isAt(-3);
  await tab.click("Return to the start");
  await tab.isAt(0, 5);
  assert.equal(await tab.painted(0, 0, 3, 3), GLIDER);
});

test("an option for files does not bring a file back over later work", async (tab) => {
  await tab.panel("Open");
  await tab.page.setInputFiles("#file", { name: "row.rle", mimeType: "text/plain", buffer: Buffer.from("3o!") });
  await tab.isAt(0, 3);
  await tab.drag([0, 2]);
  await tab.page.getByText("How files are read").click();
  await tab.page.check("#dither");
  await tab.drag([2, 2]);
  await tab.isAt(0, 5);
});

test(
  "strokes made while the server is down outlive a reload",
  async (tab, { server, t }) => {
    const place = await tab.place(4, 2);
    await server.stop();
    await tab.page.locator("#offline").waitFor();
    await tab.page.mouse.click(...place);
    await isStored(tab, (kept) => kept.pending.length === 1);
    await tab.page.goto("about:blank");
    t.after((await startServer("--port", server.port, "block")).stop);
    await tab.page.goto(server.url);
    await tab.isAt(0, 6);
    assert.equal(await tab.painted(0, 0, 5, 3), ".O... ..O.. OOO.O");
  },
  { serve: ["glider"] },
);

test(
  "a GIF is still made while the user does other things",
  async (tab) => {
    // The report of its end is held back until the user has moved on.
    let [held, hasMovedOn] = [[], false];
    await tab.page.route("**/jobs", async (route) => {
      const reports = [...(await (await route.fetch()).json()), ...held];
      held = hasMovedOn ? [] : reports.filter((report) => report.result?.value?.bytes);
      await route.fulfill({ json: reports.filter((report) => !held.includes(report)) });
    });
    await tab.panel("Save");
    const gif = tab.download("gif");
    await tab.shows("#activity", /Making board.gif/);
    await tab.click("Step forward");
    await tab.panel("Rules");
    await tab.drag([5, 0]);
    hasMovedOn = true;
    assert.match(`${await gif}`, /^GIF89a/);
    await tab.page.unrouteAll({ behavior: "wait" });
  },
  { skip: IS_FIREFOX && "Firefox's responses cannot be held back" },
);

test("a pattern that names no rule takes the board's, and one that does says so", async (tab) => {
  await tab.panel("Rules");
  await tab.click("HighLife");
  await tab.click("Torus 64 × 64");
  await tab.shows("#setting", /B36\/S23 · T64,64/);
  for (const [source, population] of [
    ["pulsar", 48],
    ["text:-", undefined],
    ["x = 3, y = 1\n3o!", 3],
  ]) {
    await tab.load(source);
    await tab.isAt(0, population);
    assert.equal(await tab.text("#setting"), "B36/S23 · T64,64");
  }
  await tab.click("Select");
  await tab.paste("x = 2, y = 1, rule = B2/S\n2o!");
  await tab.shows("#notice", /Added.*own rule is B2\/S,/s);
  await tab.click("Replace the board instead");
  await tab.shows("#notice", /Replaced.*now B2\/S · plane, and were B36\/S23 · T64,64/s);
  await tab.isAt(0, 2);
});
