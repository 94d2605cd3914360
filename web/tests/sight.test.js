// The pattern is where the user looks.

import assert from "node:assert/strict";
import { browserTests, eventually, PHONE } from "./support.js";

const test = browserTests();
const GLIDER = ".O. ..O OOO";

test("what is pasted comes into view, clear of the old cells, and the page says what it did", async (tab) => {
  await tab.click("Select");
  await tab.paste(`${"O".repeat(50)}\n`.repeat(50));
  await tab.isAt(0, "2,505");
  await tab.shows("#notice", /Added to the board/);
  assert(await tab.isOnStage(await tab.state("selection")));
  await tab.press("Control+a", "Delete");
  await tab.isAt(0, 0);
  await tab.click("Draw");
  await tab.paste("gosper-glider-gun");
  await tab.shows("#notice", /Replaced the board/);
  assert(await tab.isOnStage((await tab.state("board")).box));
});

test("a paste lands at the pointer, never on its original, and within a grid's edges", async (tab) => {
  await tab.click("Select");
  await tab.page.mouse.move(...(await tab.place(7, 1)));
  await tab.paste("glider");
  assert.equal(await tab.painted(6, 0, 3, 3), GLIDER);
  await tab.paste("glider");
  await tab.isAt(0, 15);
  await tab.load("x = 0, y = 0, rule = B3/S23:P8,8\n!");
  await tab.page.mouse.move(...(await tab.place(3, 3)));
  await tab.paste("glider");
  assert.equal(await tab.painted(1, 1, 3, 3), GLIDER);
});

test("the arrows' moves are undone together, and a selection ends with its generation", async (tab) => {
  await tab.page.focus("#board");
  await tab.press("Control+a");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown"]) {
    await tab.press(key);
    await tab.rest();
  }
  assert.equal(await tab.painted(2, 1, 3, 3), GLIDER);
  await tab.click("Undo");
  assert.equal(await tab.painted(0, 0, 3, 3), GLIDER);
  await tab.press("Control+a", "Space");
  await eventually(async () => assert.equal(await tab.state("selection"), null));
});

test("a jump does not leave the board blank, and a drawn glider is followed", async (tab) => {
  await tab.load("gosper-glider-gun");
  await tab.submit("#generation", "10^9");
  await tab.isAt(1e9);
  await tab.click("Zoom in");
  await tab.click("Return to the start");
  await tab.isAt(0);
  assert.equal((await tab.painted(0, 0, 36, 9)).split("O").length - 1, 36);
  await tab.load("block");
  await tab.click("Clear the board");
  for (const stroke of [
    [[1, 0]],
    [[2, 1]],
    [
      [0, 2],
      [2, 2],
    ],
  ])
    await tab.drag(...stroke);
  await tab.page.selectOption("#speed", "240 / s");
  await tab.click("Play");
  await eventually(async () => assert((await tab.state("board")).generation > 200));
  await tab.click("Pause");
  await tab.rest();
  assert(await tab.isOnStage((await tab.state("board")).box));
});

test("when no live cell is in view, a sign leads to them", async (tab) => {
  assert.equal(await tab.page.isVisible("#signpost"), false);
  await tab.press("h", ...Array(12).fill("ArrowRight"));
  await tab.page.click("#signpost");
  await tab.page.locator("#signpost").waitFor({ state: "hidden" });
  assert.equal(await tab.painted(0, 0, 3, 3), GLIDER);
});

test("a soup has any size and density", async (tab) => {
  await tab.panel("Open");
  await tab.fill("#soup-width", "37");
  await tab.fill("#soup-height", "5");
  await tab.submit("#soup-density", "100");
  await tab.isAt(0, 185);
});

test(
  "every tool can be reached on a small phone, upright or sideways",
  async (tab) => {
    await tab.click("Select");
    for (const [width, height] of [
      [320, 568],
      [568, 320],
      [740, 360],
      [1000, 600],
    ]) {
      await tab.page.setViewportSize({ width, height });
      const covered = await tab.page.$$eval("[role=toolbar] button, nav button", (buttons) =>
        buttons
          .filter((button) => {
            const { left, top, right, bottom } = button.getBoundingClientRect();
            const corners = [
              document.elementFromPoint(left + 4, top + 4),
              document.elementFromPoint(right - 4, bottom - 4),
            ];
            return button.id !== "play" && !corners.every((corner) => button.contains(corner));
          })
          .map((button) => button.ariaLabel ?? button.textContent),
      );
      assert.deepEqual(covered, [], `${width}x${height}`);
    }
  },
  PHONE,
);
