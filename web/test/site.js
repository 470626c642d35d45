// Serves web/dist as the plainest of hosts would, and drives the game in Chromium.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { chromium } from "playwright-core";

const FOLDER = "/some/folder/";
/** Far more than anything takes: the tests check what happens, not how soon. */
const DEADLINE = 120_000;

export async function openSite(...flags) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://host").pathname.replace(FOLDER, "") || "index.html";
    const bytes = /^[\w.]+$/.test(name) && (await readFile(new URL(`../dist/${name}`, import.meta.url)).catch(() => null));
    const type = { html: "text/html", js: "text/javascript" }[name.split(".").pop()];
    response.writeHead(bytes ? 200 : 404, { "Content-Type": type ?? "application/octet-stream" }).end(bytes || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...flags],
  });
  return {
    address: `http://127.0.0.1:${server.address().port}${FOLDER}`,
    /** A browser that has never seen the site. */
    async visitor(options = {}) {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions, ...options });
      context.setDefaultTimeout(DEADLINE);
      return new Visitor(await context.newPage());
    },
    close: () => browser.close().then(() => server.close()),
  };
}

class Visitor {
  log = [];
  errors = [];

  constructor(page) {
    this.page = page;
    page.on("console", (message) => this.log.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  async open(address) {
    await this.page.goto(address);
    await this.started();
  }

  async started() {
    await this.page.locator("#cover").waitFor({ state: "hidden" });
    await this.frames(6);
  }

  frames(count = 4) {
    return this.page.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  async click(x, y) {
    await this.page.mouse.move(x, y);
    await this.frames(2);
    await this.page.mouse.click(x, y);
    await this.frames();
  }

  async press(key) {
    await this.page.keyboard.press(key, { delay: 30 });
    await this.frames();
  }

  /** Each step is where the fingers are, and they lift after the last. */
  async touch(...steps) {
    this.input ??= await this.page.context().newCDPSession(this.page);
    for (const [index, fingers] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
      const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
      await this.input.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await this.frames();
  }

  /** Reads the log up to the next line that matches, and returns the match. */
  async waitFor(pattern) {
    for (const began = Date.now(); Date.now() - began < DEADLINE && this.errors.length === 0; ) {
      const found = this.log.length > 0 ? this.log.shift().match(pattern) : await this.page.waitForTimeout(50);
      if (found) return found;
    }
    throw new Error(`the game never logged ${pattern}. ${this.errors}`);
  }

  /** Drops a file of this text on the page. */
  drop(name, text) {
    return this.page.evaluate(([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    }, [name, text]);
  }

  /** The name and the bytes of what a click downloads. */
  async download(click) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), click()]);
    return [file.suggestedFilename(), await readFile(await file.path())];
  }
}
