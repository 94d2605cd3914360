// Long work, reloads, several tabs, and a server that stops.

import assert from "node:assert/strict";
import { browserTests, eventually, IS_FIREFOX, startServer, Tab } from "./support.js";

const test = browserTests();

/** A board on which no run to the far future, exact count or search ends soon. */
async function openEndlessBoard(tab) {
  await tab.panel("Open");
  await tab.fill("#soup-width", "100");
  await tab.fill("#soup-height", "100");
  await tab.click("Stir");
  await tab.panel("Rules");
  await tab.submit("#rule", "B34/S34");
  await tab.submit("#grid", "torus:200x200");
  await tab.shows("#setting", /B34\/S34.*200/);
}

test("long work shows progress and stops, while the page goes on answering", async (tab) => {
  await openEndlessBoard(tab);
  await tab.submit("#generation", "1e15");
  await tab.shows("#activity", /Running forward/);
  await tab.panel("Save");
  assert.match(`${await tab.download("rle")}`, /B34\/S34/);
  await tab.click("Stop");
  await tab.page.locator("#activity").waitFor({ state: "hidden" });
  await tab.isAt(0);

  await tab.submit("#generation", "-40");
  await tab.shows("#activity", /Searching the past/);
  await tab.click("Stop");
  await tab.shows("#notice", /Stopped early.*may still go further/s);
});

test(
  "giving up never reads as none",
  async (tab) => {
    await tab.load("acorn");
    await tab.panel("Past");
    await tab.shows("#count", /gave up: out of time\s+The answer is not known/i);
    await tab.click("Step back");
    await tab.shows("#notice", /Gave up: out of time.*may still go further/s);
    assert.doesNotMatch(await tab.text("body"), /Garden of Eden|No parents/);
  },
  { serve: ["--timeout", "0"] },
);

test(
  "an answer that arrives after its board has changed is not shown",
  async (tab) => {
    // The first count is taken out of its response, and put into one that follows the next count.
    let [late, isDue, isDelivered] = [null, false, false];
    await tab.page.route("**/jobs", async (route) => {
      let reports = await (await route.fetch()).json();
      late ??= reports.find((report) => report.result?.value?.exact);
      reports = reports.filter((report) => report !== late);
      if (isDue && !isDelivered) [reports, isDelivered] = [[...reports, late], true];
      await route.fulfill({ json: reports });
    });
    await tab.panel("Past");
    await eventually(() => assert(late));
    await tab.drag([1, 0]);
    await tab.shows("#count", /exact count/i);
    const current = await tab.text("#count");
    isDue = true;
    await eventually(() => assert(isDelivered));
    await tab.page.unrouteAll({ behavior: "wait" });
    await tab.rest();
    assert.equal(await tab.text("#count"), current);
    assert(!current.includes(`${late.result.value.exact} parents`));
  },
  { skip: IS_FIREFOX && "Firefox's responses cannot be held back" },
);

test("a reload keeps the board, its past, the view, the panel and what can be undone", async (tab) => {
  await tab.drag([4, 0], [4, 2]);
  await tab.click("Step back");
  await tab.isAt(-1);
  await tab.click("Zoom out");
  await tab.panel("Open");
  await tab.fill("#text", "half typed");
  const before = [await tab.painted(-2, -2, 9, 7), await tab.place(0, 0)];
  await tab.page.reload();
  await tab.isAt(-1);
  assert.deepEqual([await tab.painted(-2, -2, 9, 7), await tab.place(0, 0)], before);
  assert.equal(await tab.page.inputValue("#text"), "half typed");
  await tab.click("Undo");
  await tab.isAt(0, 5);
});

test(
  "if the server stops, the page says so, and goes on with its work when there is one again",
  async (tab, { server, t }) => {
    await tab.drag([4, 0]);
    const [x, y] = await tab.place(4, 2);
    await server.stop();
    await tab.shows("#offline", new RegExp(`has stopped.*--port ${server.port}`));
    await tab.page.locator("#offline").waitFor();
    await tab.page.mouse.click(x, y);
    const again = await startServer("--port", server.port, "block");
    t.after(again.stop);
    await tab.page.locator("#offline").waitFor({ state: "hidden" });
    assert.equal(await tab.painted(0, 0, 5, 3), ".O..O ..O.. OOO.O");
    await tab.isAt(0, 7);
  },
  { serve: ["glider"] },
);

test("two tabs do not disturb each other, and a closed tab's work stops", async (tab, { context, server }) => {
  const other = await Tab.open(context, server.url);
  await openEndlessBoard(other);
  const [request] = await Promise.all([other.page.waitForRequest("**/jobs"), other.submit("#generation", "1e15")]);
  await other.shows("#activity", /Running forward/);
  await tab.drag([0, 0]);
  await tab.page.reload();
  await tab.isAt(0, 6);
  assert.equal(await other.page.isVisible("#activity"), true);
  await other.page.close({ runBeforeUnload: true });
  await eventually(async () => assert.equal((await fetch(request.url(), { method: "POST", body: "{}" })).status, 410));
});
