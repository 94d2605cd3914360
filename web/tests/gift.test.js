// The pages that the command writes to be given away, opened from their files.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { IS_FIREFOX, launchBrowser, shell } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "efil-"));
const browser = await launchBrowser();
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

async function open(command, reducedMotion = "reduce") {
  const path = join(folder, "gift.html");
  const printed = shell(`efil ${command} -o '${path}'`);
  const page = await browser.newPage({ reducedMotion, offline: true });
  await page.goto(pathToFileURL(path).href);
  return { page, printed };
}

const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

test("a page plays to its end by itself", { skip: IS_FIREFOX && "Firefox is set to reduce motion" }, async () => {
  const { page } = await open("back text:HI --gens 3 --fps 20", "no-preference");
  await page.getByText("Generation 3 of 3").waitFor();
  await page.getByRole("button", { name: "Play" }).waitFor();
});

test("a page steps and scrubs", async () => {
  const { page } = await open("show blinker --gens 5");
  await page.getByText("Generation 0 of 5").waitFor();
  const first = await picture(page);
  await page.getByLabel("Step forward").click();
  assert.notEqual(await picture(page), first);
  await page.getByRole("slider").fill("4");
  assert.equal(await picture(page), first);
  await page.getByLabel("Step back").click();
  await page.getByText("Generation 3 of 5").waitFor();
});

for (const flags of ["", "--window", "--gens 2 --grid 'K5*,5' --rule B36/S23"]) {
  test(`a puzzle checks itself ${flags}`, async () => {
    const { page, printed } = await open(`back glider --clues --seed 2 ${flags}`);
    const [clues, solution] = printed.split("! The only solution:").map((rows) => [...rows.replace(/[^.O?]/g, "")]);
    const verdict = () => page.locator("#verdict").textContent();
    const cells = page.locator("#grid [data-cell]");
    await page.getByRole("button", { name: "Check" }).click();
    assert.match(await verdict(), /Not yet/);
    for (const [at, clue] of clues.entries()) if (clue === "?" && solution[at] === "O") await cells.nth(at).click();
    await page.getByRole("button", { name: "Check" }).click();
    assert.equal(await verdict(), "Solved!");
    await cells.nth(clues.indexOf("?")).click();
    await page.getByRole("button", { name: "Check" }).click();
    assert.match(await verdict(), /Not yet/);
  });
}
