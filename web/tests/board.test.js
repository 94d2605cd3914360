// Drawing, selecting, moving about, and bringing patterns in and out.

import assert from "node:assert/strict";
import { browserTests, eventually, IS_FIREFOX, PHONE, shell } from "./support.js";

const test = browserTests();
const GLIDER = ".O. ..O OOO";

test("dragging draws, erases and marks, and each stroke can be undone and redone", async (tab) => {
  assert.equal(await tab.painted(0, 0, 3, 3), GLIDER);
  await tab.drag([-2, -1], [4, -1]);
  await tab.drag([0, 2], [1, 2]);
  await tab.click("Erase");
  await tab.drag([1, -2], [1, 0]);
  await tab.click("Mark cells as unspecified");
  await tab.drag([2, 1], [0, 1]);
  assert.equal(await tab.painted(0, -1, 3, 4), "O.O ... ??? ..O");
  await tab.press("Control+z", "Control+z", "Control+z");
  assert.equal(await tab.painted(0, -1, 3, 4), "OOO .O. ..O OOO");
  await tab.click("Redo");
  assert.equal(await tab.painted(0, -1, 3, 4), "OOO .O. ..O ..O");
});

test("a selection moves over other cells without taking them, turns, and is copied and pasted", async (tab) => {
  await tab.drag([4, 1]);
  await tab.click("Select");
  await tab.drag([0, 0], [2, 2]);
  await tab.drag([1, 1], [4, 1]);
  await tab.drag([4, 1], [1, 1]);
  assert.equal(await tab.painted(0, 0, 5, 3), ".O... ..O.O OOO..");
  await tab.click("Turn clockwise");
  assert.equal(await tab.painted(0, 0, 3, 3), "O.. O.O OO.");
  await tab.press("x", "Control+c");
  await tab.shows("#notice", /Copied/);
  await tab.press("Delete");
  await tab.isAt(0, 1);
  await tab.page.mouse.move(...(await tab.place(1, 1)));
  await tab.press("Control+v");
  await tab.isAt(0, 6);
  assert.equal(await tab.painted(0, 0, 5, 3), "..O.. O.O.O .OO..");
});

test("the keyboard alone draws, selects, moves and steps, and every control has a name", async (tab) => {
  await tab.load("block");
  await tab.press("Control+a", "Delete");
  await tab.rest();
  await tab.press("d", "ArrowUp", "Enter", "ArrowRight", "Enter", "ArrowRight", "Enter");
  await tab.isAt(0, 3);
  await tab.press("Shift+ArrowLeft", "Shift+ArrowLeft", "ArrowDown", "Escape");
  await tab.rest();
  await tab.press(".");
  await tab.isAt(1, 3);
  assert.equal(await tab.painted(1, 0, 3, 3), ".O. .O. .O.");
  for (const panel of ["Open", "Rules", "Past", "Save"]) {
    await tab.panel(panel);
    const controls = (await tab.page.locator("body").ariaSnapshot()).match(
      /- (button|textbox|combobox|checkbox|slider).*/g,
    );
    assert.deepEqual(
      controls.filter((control) => !/^- \w+ "/.test(control)),
      [],
    );
  }
  await tab.press("Tab");
  assert.equal(await tab.page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "solid");
});

test("the wheel zooms about the pointer, the right button pans, and fitting comes back", async (tab) => {
  const [origin, far] = [await tab.place(0, 0), await tab.place(4, 0)];
  await tab.page.mouse.move(...origin);
  await tab.page.mouse.wheel(0, 300);
  await eventually(async () => assert.equal(Math.round((await tab.place(8, 0))[0]), Math.round(far[0])));
  await tab.page.mouse.down({ button: "right" });
  await tab.page.mouse.move(origin[0] + 100, origin[1]);
  await tab.page.mouse.up({ button: "right" });
  assert.equal(Math.round((await tab.place(0, 0))[0] - origin[0]), 100);
  await tab.press("f");
  assert.deepEqual(await tab.place(0, 0), origin);
  await tab.isAt(0, 5);
});

test(
  "on a phone, a finger draws, two pinch, and nothing is wider than the screen",
  async (tab, { context }) => {
    await tab.page.touchscreen.tap(...(await tab.place(0, 0)));
    await tab.isAt(0, 6);
    const [[x, y], [next]] = [await tab.place(0, 0), await tab.place(1, 0)];
    const device = await context.newCDPSession(tab.page);
    const fingers = (type, ...gaps) =>
      device.send("Input.dispatchTouchEvent", { type, touchPoints: gaps.map((gap, id) => ({ x: x + gap, y, id })) });
    await fingers("touchStart", -80, 80);
    await fingers("touchMove", -40, 40);
    await fingers("touchEnd");
    const size = (await tab.place(1, 0))[0] - (await tab.place(0, 0))[0];
    assert.equal(Math.round(2 * size), Math.round(next - x));
    await tab.isAt(0, 6);
    for (const panel of ["Open", "Rules", "Past", "Future", "Save", "Help"]) {
      await tab.panel(panel);
      const overhang = await tab.page.evaluate(() =>
        [...document.querySelectorAll(".card, .card *")]
          .filter((part) => part.getBoundingClientRect().right > innerWidth)
          .map((part) => part.outerHTML),
      );
      assert.deepEqual(overhang, []);
    }
  },
  { ...PHONE, skip: IS_FIREFOX && "only Chromium can be sent two fingers" },
);

test("words, names, pasted text and dropped files all open", async (tab) => {
  await tab.panel("Open");
  await tab.submit("#words", "HI");
  await tab.isAt(0, JSON.parse(shell("efil run text:HI --gens 0 --json")).population);
  await tab.page.selectOption("#named", "pulsar");
  await tab.click("Load");
  await tab.isAt(0, 48);
  await tab.page.evaluate(() => navigator.clipboard.writeText("x = 3, y = 1, rule = B36/S23\n3o!"));
  await tab.press("Control+v");
  await tab.shows("#setting", /B36\/S23/);
  const dataTransfer = await tab.page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["#N <img src=x onerror=alert(1)>\nx = 2, y = 2\n2o$2o!"], "block.rle"));
    return transfer;
  });
  await tab.page.dispatchEvent("#board", "drop", { dataTransfer });
  await tab.isAt(0, 4);
  assert.equal(await tab.text("#name"), "<img src=x onerror=alert(1)>");
});

test("a search finds a glider, or proves that a box holds none", async (tab) => {
  await tab.load("block");
  await tab.panel("Open");
  await tab.click("Search");
  await tab.shows("#found", /glider\s+5 cells/);
  assert.equal(JSON.parse(shell(`${await tab.command("#found")} --json`)).objects[0].name, "glider");
  await tab.click("Use");
  await tab.isAt(0, 5);
  await tab.click("Find more");
  await tab.shows("#found", /glider.*proved\s+There is no other/is);
  await tab.submit("#find-period", "3");
  await tab.shows("#found", /^proved\s+There is none/i);
});

test("a picture is cut at the brightness that is asked for", async (tab) => {
  await tab.panel("Open");
  const buffer = Buffer.from("P2 6 1 255 0 100 200 255 255 255\n");
  await tab.page.setInputFiles("#file", { name: "ramp.pgm", mimeType: "image/x-portable-graymap", buffer });
  await tab.page.getByText("How files are read").click();
  for (const [percent, population] of [
    ["20", 1],
    ["90", 3],
  ]) {
    await tab.page.focus("#threshold");
    await tab.press("ControlOrMeta+a", ...percent, "Tab");
    await tab.isAt(0, population);
  }
});

test("bad input gets its cause beside the field, and leaves the board alone", async (tab) => {
  for (const [panel, field, text, cause] of [
    ["Open", "#text", "x = 3, y = 3\nbo$2b%o!", /line 2/i],
    ["Open", "#words", "☃", /☃/],
    ["Rules", "#rule", "B9/S23", /B9/],
    ["Rules", "#grid", "torus:2x2", /do not fit/],
    ["Rules", "#generation", "soon", /not a number of generations/],
  ]) {
    await tab.panel(panel);
    await tab.submit(field, text);
    await tab.shows(`${field}-fault`, cause);
    assert.equal(await tab.page.getAttribute(field, "aria-invalid"), "true");
  }
  assert.equal(await tab.painted(0, 0, 3, 3), GLIDER);
  assert.equal(await tab.page.isDisabled("#undo"), true);
  await tab.click("Torus 8 × 8");
  await tab.shows("#setting", /8/);
  await tab.submit("#generation", "32");
  await tab.isAt(32);
  assert.equal(await tab.painted(-1, -1, 3, 3), GLIDER);
});

test("a picture has the colours that were chosen, and a page that plays can be saved", async (tab) => {
  await tab.panel("Save");
  await tab.page.getByText("How pictures are drawn").click();
  await tab.page.check("#own-colours");
  assert.match(`${await tab.download("svg")}`, /#ffd700/i);
  assert.match(`${await tab.download("html")}`, /<canvas/);
  await eventually(async () => assert.match(await tab.command("#saving"), /--colors '#ffd700,#000080' -o saved.html/));
});

test("every format that is saved opens again as the same board", async (tab) => {
  await tab.panel("Save");
  await tab.click("Copy as RLE");
  await tab.shows("#notice", /Copied/);
  assert.match(await tab.page.evaluate(() => navigator.clipboard.readText()), /bo\$2bo\$3o!/);
  const extensions = await tab.page.$$eval("[data-extension]", (buttons) =>
    buttons.map(({ dataset }) => dataset.extension),
  );
  const files = new Map();
  for (const extension of extensions) files.set(extension, await tab.download(extension));
  assert.match(`${files.get("svg")}`, /^<svg/);
  assert.match(`${files.get("gif")}`, /^GIF89a/);
  assert(files.delete("svg") && files.delete("gif") && files.delete("html") && files.size >= 8);
  await tab.panel("Open");
  for (const [extension, buffer] of files) {
    await tab.click("Clear the board");
    await tab.isAt(0, 0);
    await tab.page.setInputFiles("#file", { name: `board.${extension}`, mimeType: "application/octet-stream", buffer });
    await tab.isAt(0, 5);
  }
});
