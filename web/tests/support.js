// A real server on a free loopback port, and a real browser pointed at it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const ROOT = resolve(import.meta.dirname, "../..");
const BINARY = resolve(ROOT, process.env.EFIL_BIN ?? "target/debug/efil");
const PATIENCE_MS = 30_000;
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

export async function startServer(...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(BINARY, ["serve", "--no-open", "--json", ...port, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
  const { url } = JSON.parse(line);
  return { url, port: new URL(url).port, stop: () => child.kill("SIGKILL") && exit };
}

export function launchBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const paths = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const executablePath = paths.find(existsSync);
  assert(executablePath, "these tests need chromium on PATH");
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Runs one of the page's command lines in a shell. */
export const shell = (line) =>
  execFileSync("sh", ["-c", line], {
    encoding: "utf8",
    env: { ...process.env, PATH: dirname(BINARY) + delimiter + process.env.PATH },
  });

/** Retries `check` until it passes. */
export async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** What a user can do and see in one tab. */
export class Tab {
  constructor(page) {
    this.page = page;
  }

  static async open(context, url) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(url);
    await tab.shows("#setting", /\S/);
    return tab;
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async panel(name) {
    if (!(await this.page.locator(`#${name.toLowerCase()}`).isVisible())) await this.click(name);
  }

  async submit(field, text) {
    await this.page.fill(field, text);
    await this.page.locator(field).evaluate((element) => element.form.requestSubmit());
  }

  /** Opens a pattern, and closes the panel again. */
  async load(text) {
    await this.panel("Open");
    await this.submit("#text", text);
    await this.rest();
    await this.click("Close the panel");
    await this.page.focus("#board");
  }

  rest() {
    return this.page.evaluate(async () => {
      const { isChanging } = await import("/time/history.js");
      await new Promise((resolve) => {
        isChanging.subscribe(resolve);
        if (!isChanging.value) resolve();
      });
      await (await import("/board/frames.js")).refresh();
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    });
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  shows(selector, pattern) {
    return eventually(async () => assert.match(await this.text(selector), pattern));
  }

  isAt(generation, population) {
    return eventually(async () => {
      assert.equal(await this.page.getAttribute("#timeline", "aria-valuenow"), `${generation}`);
      if (population !== undefined) assert.equal(await this.text("#population"), `${population}`);
    });
  }

  /** The middle of a cell, in pixels. */
  async place(x, y) {
    await this.rest();
    return this.page.evaluate(
      async ([x, y]) => {
        const { placeOf, view } = await import("/board/camera.js");
        return placeOf({ x: BigInt(x), y: BigInt(y) }).map((at) => at + 2 ** view.value.zoom / 2);
      },
      [x, y],
    );
  }

  async drag(from, to = from) {
    const [start, end] = [await this.place(...from), await this.place(...to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 2 });
    await this.page.mouse.up();
    await this.rest();
  }

  /** A rectangle of cells as the canvas has them in the light theme, with a space after each row. */
  async painted(left, top, width, height) {
    await this.rest();
    return this.page.evaluate(
      async ([left, top, width, height]) => {
        const { placeOf, view } = await import("/board/camera.js");
        const context = document.getElementById("board").getContext("2d");
        const symbol = (x, y) => {
          const at = placeOf({ x: BigInt(x), y: BigInt(y) }).map((at) => at + 2 ** view.value.zoom / 4);
          const [red, , blue, alpha] = context.getImageData(...at.map((at) => at * devicePixelRatio), 1, 1).data;
          return alpha === 255 ? "O" : alpha > 40 && blue > red + 50 && red > 100 ? "?" : ".";
        };
        const row = (y) => Array.from({ length: width }, (_, x) => symbol(left + x, top + y)).join("");
        return Array.from({ length: height }, (_, y) => row(y)).join(" ");
      },
      [left, top, width, height],
    );
  }

  /** The command line that the page gives under an answer. */
  command(selector) {
    return this.page.locator(`${selector} .command code`).textContent();
  }

  async download(name) {
    const button = this.page.locator(`[data-extension=${name}]`);
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return readFileSync(await download.path());
  }
}

/**
 * Starts a server and a browser for a file's tests, and gives a function that declares one.
 * A test fails if the page throws, breaks its content security policy, or asks anything of another address.
 */
export function browserTests() {
  let server;
  let browser;
  before(async () => {
    [server, browser] = await Promise.all([startServer("glider"), launchBrowser()]);
  });
  after(() => Promise.all([server?.stop(), browser?.close()]));
  return (name, body, { serve, ...options } = {}) =>
    test(name, { timeout: 4 * PATIENCE_MS }, async (t) => {
      const own = serve ? await startServer(...serve) : server;
      const permissions = ["clipboard-read", "clipboard-write"];
      const viewport = { width: 1100, height: 760 };
      const context = await browser.newContext({ viewport, permissions, reducedMotion: "reduce", ...options });
      t.after(() => Promise.all([context.close(), serve && own.stop()]));
      context.setDefaultTimeout(PATIENCE_MS);
      const faults = [];
      context.on("weberror", (error) => faults.push(error.error()));
      context.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
      context.on("request", (request) => request.url().includes(own.url) || faults.push(request.url()));
      await body(await Tab.open(context, own.url), { context, server: own, t });
      assert.deepEqual(faults, []);
    });
}
