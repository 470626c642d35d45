// Plays the built site as a visitor would.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { gzipSync } from "node:zlib";
import { openSite } from "./site.js";

const FIELD = `map = """\n..........\n.P........\n..........\n..........\n.........*\n"""\n`;
/** Where things are in a window of 1280×720. */
const EDITOR = { download: [518, 17], copyLink: [612, 17], tile: (x, y) => [352 + 64 * x, 212 + 64 * y] };
const INSPECTOR = { file: [378, 17], png: [420, 165], download: [390, 238], copyLink: [390, 259], next: [1248, 97] };
const MENU = { openAFile: [430, 498] };

const site = await openSite();
const visitors = [];
after(site.close);
afterEach(() => Promise.all(visitors.splice(0).map(leave)));

async function visit(fragment = "", options = {}) {
  const visitor = await site.visitor(options);
  visitors.push(visitor);
  await visitor.page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function () {
      if (this.buffer.getChannelData(0).some((sample) => sample > 0.01)) window.heard = this.context;
      start.call(this);
    };
  });
  await visitor.open(`${site.address}?log=debug${fragment}`);
  return visitor;
}

async function leave(visitor) {
  await visitor.page.context().close();
  assert.deepEqual(visitor.errors, []);
}

async function copyLink(visitor, ...clicks) {
  for (const place of clicks) await visitor.click(...place);
  await visitor.page.waitForURL(/#open=/);
  assert.equal(await visitor.page.evaluate(() => navigator.clipboard.readText()), visitor.page.url());
  return new URL(visitor.page.url()).hash;
}

/** Reloads, and says whether the page asked first. */
async function reload(visitor) {
  let asked = false;
  const agree = (dialog) => ((asked = dialog.type() === "beforeunload"), dialog.accept());
  visitor.page.on("dialog", agree);
  await visitor.page.reload();
  await visitor.started();
  visitor.page.off("dialog", agree);
  return asked;
}

async function downloadLevel(visitor) {
  return String((await visitor.download(() => visitor.click(...EDITOR.download)))[1]);
}

test("the site is at most 5 MB gzipped", () => {
  const dist = new URL("../dist/", import.meta.url);
  const size = readdirSync(dist).reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, dist))).length, 0);
  assert.ok(size <= 5_000_000, `${size} bytes`);
});

test("a click moves the orc and is heard, the game follows the window, and progress outlives a reload", async () => {
  const visitor = await visit();
  await visitor.click(400, 330);
  const [, tile] = await visitor.waitFor(/ordered to (\d+,\d+)/);
  await visitor.waitFor(`arrived at ${tile}`);
  await visitor.page.waitForFunction(() => window.heard?.state === "running");
  await visitor.press("n");
  await visitor.waitFor(/02-maze/);
  await visitor.page.setViewportSize({ width: 700, height: 500 });
  await visitor.page.waitForFunction(() => document.querySelector("canvas").width === 700);
  await visitor.page.waitForTimeout(1500);
  await visitor.frames();
  assert.equal(await reload(visitor), false);
  assert.equal((await visitor.waitFor(/level loaded from (\S+)/))[1], "assets/levels/02-maze.toml");
});

test("an edit is guarded, outlives a reload saved or not, and travels in a link", async () => {
  const visitor = await visit();
  await visitor.drop("field.toml", FIELD);
  await visitor.waitFor(/level loaded from assets\/levels\/field.toml/);
  await visitor.press("e");
  await visitor.click(...EDITOR.tile(4, 1));
  const edited = FIELD.replace(".P...", ".P..#");
  const link = await copyLink(visitor, EDITOR.copyLink);
  await visitor.click(...EDITOR.tile(4, 2));
  await visitor.press("Control+z");

  assert.equal(await reload(visitor), true);
  await visitor.press("Enter");
  await visitor.press("Control+s");
  await visitor.waitFor(/level saved/);
  await visitor.frames(10);
  assert.equal(await reload(visitor), false);
  await visitor.press("e");
  assert.equal(await downloadLevel(visitor), edited);
  await leave(visitors.pop());

  const friend = await visit(link);
  await friend.waitFor(/field.toml/);
  await friend.press("e");
  assert.equal(await downloadLevel(friend), edited);
});

test("the tour is followed, painted on and exported, and a link opens it at the same step", async () => {
  const teacher = await visit("#tour");
  await teacher.waitFor(/bfs expanded/);
  await teacher.click(...INSPECTOR.next);
  await teacher.waitFor(/dijkstra expanded/);
  await teacher.click(330, 330);
  await teacher.waitFor(/dijkstra expanded/);
  for (const key of ["Home", "ArrowRight", "ArrowRight"]) await teacher.press(key);
  const lesson = async (visitor) => {
    await visitor.click(...INSPECTOR.file);
    return String((await visitor.download(() => visitor.click(...INSPECTOR.download)))[1]);
  };
  const original = await lesson(teacher);
  assert.match(original, /~#~[^]*step = 2/);
  await teacher.click(...INSPECTOR.file);
  await teacher.click(...INSPECTOR.png);
  const [name, picture] = await teacher.download(() => teacher.press("Enter"));
  assert.deepEqual([name, String(picture.subarray(1, 4))], ["dijkstra.png", "PNG"]);
  const link = await copyLink(teacher, INSPECTOR.file, INSPECTOR.copyLink);
  await leave(visitors.pop());

  const pupil = await visit(link);
  await pupil.waitFor(/dijkstra expanded/);
  assert.equal(await lesson(pupil), original);
});

test("a damaged link is refused, and a picked maze plays", async () => {
  const visitor = await visit("#open=<img src=x onerror=alert(1)>");
  await visitor.waitFor(/refused: This link is damaged/);
  assert.equal(await visitor.page.locator("img").count(), 0);
  await visitor.press("Enter");
  await visitor.press("Escape");
  const [picker] = await Promise.all([visitor.page.waitForEvent("filechooser"), visitor.click(...MENU.openAFile)]);
  await picker.setFiles({ name: "maze.txt", mimeType: "text/plain", buffer: Buffer.from("#####\n#S.E#\n#####") });
  await visitor.waitFor(/level loaded from assets\/levels\/maze.txt/);
});

test("on a phone a tap orders, a drag pans and a pinch zooms", async () => {
  const phone = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
  const visitor = await visit("", phone);
  await visitor.drop("wide.txt", `S${".".repeat(79)}\n${`${".".repeat(80)}\n`.repeat(78)}${".".repeat(79)}#`);
  await visitor.waitFor(/wide.txt/);
  // In a pause the view stays where the fingers put it.
  await visitor.press("Space");
  await visitor.press("Space");
  const columnAt = async (x) => {
    await visitor.touch([[x, 400]]);
    return Number((await visitor.waitFor(/ordered to (\d+)/))[1]);
  };
  const [left, right] = [await columnAt(60), await columnAt(330)];
  await visitor.touch([[330, 400]], [[200, 400]], [[60, 400]]);
  assert.ok(Math.abs((await columnAt(60)) - right) <= 1);
  await visitor.touch([[180, 400], [220, 400]], [[160, 400], [240, 400]], [[140, 400], [260, 400]]);
  await visitor.frames(20);
  assert.ok((await columnAt(330)) - (await columnAt(60)) < 0.7 * (right - left));
});

test("with no WebGL2 the page says so", async () => {
  const plain = await openSite("--disable-webgl2");
  try {
    const { page } = await plain.visitor();
    await page.goto(plain.address);
    await page.getByText("needs WebGL2").waitFor();
  } finally {
    await plain.close();
  }
});
