// Times the same work in the site and in a desktop binary, from the game's own log.
// Run it under a display: node web/test/measure.js target/release/orcstar

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { openSite } from "./site.js";

const SECONDS = 25;
const SIZE = { width: 640, height: 480 };

/** A square level with short walls on about a fifth of it, and knights in its far half. */
function level(side, knights) {
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const rows = Array.from({ length: side }, () => Array(side).fill("."));
  for (let wall = 0; wall < (side * side) / 30; wall++) {
    const [x, y, across] = [8 + random(side - 26), 8 + random(side - 26), random(2)];
    for (let step = random(9) + 1; step >= 0; step--) rows[y + step * (1 - across)][x + step * across] = "#";
  }
  for (let left = knights; left > 0; ) {
    const [row, x] = [rows[side / 2 + random(side / 2)], random(side)];
    if (row[x] === ".") [row[x], left] = ["E", left - 1];
  }
  [rows[2][2], rows[side - 3][side - 3]] = ["P", "*"];
  return `map = """\n${rows.map((row) => row.join("")).join("\n")}\n"""\n`;
}

const lesson = (first, second) =>
  `${level(512, 0)}[lesson]\ngoal = "509,509"\nsearches = [{ algorithm = "${first}" }, { algorithm = "${second}" }]\n`;

/** Each is a file, and whether to start its hunt, with the orc invulnerable. */
const SCENES = {
  "512×512, searches": [lesson("dijkstra", "astar"), false],
  "512×512, more searches": [lesson("d-star-lite", "jps"), false],
  "128×128, 3,000 chasers": [level(128, 3000), true],
  "512×512, 3,000 chasers": [level(512, 3000), true],
};

async function inBrowser(text, hunts) {
  const site = await openSite();
  const visitor = await site.visitor({ viewport: SIZE });
  // Drawing in software would take both cores from the work that is timed.
  await visitor.page.addInitScript(() => {
    const calls = Object.keys(WebGL2RenderingContext.prototype).filter((name) => /^(draw[AE]|blit|clearBuffer)/.test(name));
    for (const name of calls) WebGL2RenderingContext.prototype[name] = () => {};
  });
  await visitor.open(`${site.address}?log=trace`);
  await visitor.drop("scene.toml", text);
  await visitor.waitFor(/scene\.toml/);
  if (hunts) await visitor.frames().then(() => visitor.press("i"));
  await sleep(1000 * SECONDS);
  await site.close();
  return visitor.log;
}

async function onDesktop(text, hunts) {
  const [cwd, log] = [mkdtempSync(join(tmpdir(), "orcstar-")), []];
  writeFileSync(join(cwd, "scene.toml"), text);
  const env = { ...process.env, RUST_LOG: "orcstar=trace", NO_COLOR: "1", XDG_DATA_HOME: cwd };
  const game = spawn(resolve(process.argv[2]), ["scene.toml", "--size", `${SIZE.width}x${SIZE.height}`], { cwd, env });
  createInterface(game.stderr).on("line", (line) => log.push(line));
  await sleep(5000);
  if (hunts) execFileSync("xdotool", "search --name orcstar windowfocus --sync key i".split(" "));
  await sleep(1000 * SECONDS);
  game.kill();
  rmSync(cwd, { recursive: true });
  return log;
}

function report(log, hunts) {
  const text = log.join("\n");
  const spread = (what, text) => {
    const times = [...text.matchAll(new RegExp(`${what} took (\\d+)`, "g"))].map((it) => it[1] / 1000).sort((a, b) => a - b);
    const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(1);
    return times.length > 0 ? [`${times.length} × ${what}: median ${at(0.5)} ms, 99% ${at(0.99)}, most ${at(1)}`] : [];
  };
  const searches = [...text.matchAll(/[\w-]+ expanded \d+ in [\d.]+ µs/g)].flat();
  return [...searches, ...spread("tick", hunts ? text.split("hunt began")[1] : ""), ...spread("jobs", text)];
}

for (const [name, [text, hunts]] of Object.entries(SCENES)) {
  for (const [place, run] of [["desktop", onDesktop], ["browser", inBrowser]]) {
    console.log(`${name}, ${place}:\n  ${report(await run(text, hunts), hunts).join("\n  ")}`);
  }
}
