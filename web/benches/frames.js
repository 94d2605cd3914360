// The frames a second that the page shows while it plays a large soup, and while it pans over a vast tree.

import assert from "node:assert/strict";
import { eventually, launchBrowser, startServer, Tab } from "../tests/support.js";

const SECONDS = 4;

/** Counts the refreshes of the screen at which the board has a new frame from the server. */
const rate = (tab, pans) =>
  tab.page.evaluate(
    async ([seconds, pans]) => {
      const [{ frame }, { pan }] = await Promise.all([import("/board/frames.js"), import("/board/camera.js")]);
      let [frames, last] = [0, frame.value];
      for (const end = performance.now() + 1000 * seconds; performance.now() < end; last = frame.value) {
        if (pans) pan(1, 0);
        await new Promise(requestAnimationFrame);
        if (frame.value !== last) frames++;
      }
      return frames / seconds;
    },
    [SECONDS, pans],
  );

/** Until then, working out the population curve takes a core. */
const hasCurve = (tab) => tab.page.evaluate(async () => (await import("/time/curve.js")).curve.value.length > 1);

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
try {
  const context = await browser.newContext({ viewport: { width: 1920, height: 1080 }, reducedMotion: "reduce" });
  const tab = await Tab.open(context, server.url);
  await tab.panel("Open");
  await tab.page.selectOption("#soup", "1000");
  await tab.click("Stir");
  await tab.click("Close the panel");
  await tab.page.selectOption("#speed", "60 / s");
  await eventually(async () => assert(await hasCurve(tab)));
  await tab.click("Play");
  console.log(`A 1000x1000 soup, fitted to the window: ${await rate(tab, false)} frames a second`);
  await tab.click("Pause");
  while ((await tab.page.evaluate(async () => (await import("/board/camera.js")).view.value.zoom)) < 0) {
    await tab.click("Zoom in");
  }
  await tab.click("Play");
  console.log(`The same, with every cell shown: ${await rate(tab, false)} frames a second`);
  await tab.load("gosper-glider-gun");
  await tab.submit("#generation", "1e30");
  await tab.isAt(10n ** 30n);
  console.log(`Panning over the Gosper gun at generation 10^30: ${await rate(tab, true)} frames a second`);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
