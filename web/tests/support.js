// A real server on a free loopback port, and a real browser pointed at it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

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

/** Firefox's way to ask nothing of the network. The test's own address needs no name. */
const PREFERENCES = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.events.testing.asyncClipboard": true,
  "ui.prefersReducedMotion": 1,
};

/** Downloads are read from their folder, since the driver misses Firefox's events for them. */
const downloadsPath = mkdtempSync(join(tmpdir(), "efil-downloads-"));
process.on("exit", () => rmSync(downloadsPath, { recursive: true, force: true }));

export const IS_FIREFOX = process.env.EFIL_BROWSER === "firefox";
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: !IS_FIREFOX };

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
  const names = IS_FIREFOX ? ["firefox-esr", "firefox"] : ["chromium", "chromium-browser"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = paths.find(existsSync);
  assert(executablePath, `these tests need ${names[0]} on PATH`);
  // This channel drives an ordinary Firefox, through WebDriver BiDi. From 1.65, Playwright asks too much of ESR 153.
  if (IS_FIREFOX)
    return firefox.launch({ executablePath, downloadsPath, channel: "moz-firefox", firefoxUserPrefs: PREFERENCES });
  return chromium.launch({ executablePath, downloadsPath, args: FLAGS });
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

  /** The old text is deleted by keys, since the driver cannot select a number field's text in Firefox. */
  async fill(field, text) {
    await this.page.press(field, "ControlOrMeta+a");
    await this.page.press(field, "Delete");
    await this.page.fill(field, text);
  }

  async submit(field, text) {
    await this.fill(field, text);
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

  /** Whether an area lies in the part of the window that no card covers. */
  async isOnStage([x, y, width, height]) {
    const [[left, top], [right, bottom]] = [
      await this.place(x, y),
      await this.place(+x + +width - 1, +y + +height - 1),
    ];
    const room = await this.page.locator("#stage").boundingBox();
    return left >= room.x && top >= room.y && right <= room.x + room.width && bottom <= room.y + room.height;
  }

  /** The value of one of the page's signals. */
  state(name) {
    return this.page.evaluate(async (name) => (await import("/core/state.js"))[name].value, name);
  }

  /** Pastes text, as Ctrl-V does. */
  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(
        Object.defineProperty(new Event("paste", { bubbles: true }), "clipboardData", { value: clipboardData }),
      );
    }, text);
    await this.rest();
  }

  /** The command line that the page gives under an answer. */
  command(selector) {
    return this.page.locator(`${selector} .command code`).textContent();
  }

  async download(extension, button = this.page.locator(`[data-extension=${extension}]`)) {
    // Chromium silently drops a page's eleventh download within a second, which a fast machine would reach.
    await sleep(120);
    await button.click();
    return eventually(() => {
      const names = readdirSync(downloadsPath);
      assert(names.length === 1 && !/\.(part|crdownload)$/.test(names[0]), "no download has ended");
      const bytes = readFileSync(join(downloadsPath, names[0]));
      assert(bytes.length > 0);
      rmSync(join(downloadsPath, names[0]));
      return bytes;
    });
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
  return (name, body, { serve, skip, ...options } = {}) =>
    test(name, { skip, timeout: 4 * PATIENCE_MS }, async (t) => {
      const own = serve ? await startServer(...serve) : server;
      const permissions = IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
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
