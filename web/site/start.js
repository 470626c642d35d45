// Loads the game behind a progress bar, and starts it.

import * as files from "./files.js";
import init, { play } from "./orcstar.js";
import { fail, notifyOfRefusal } from "./page.js";
// `web/build` writes this: a compressing server doesn't tell the length of what it sends.
import length from "./length.js";

async function download() {
  const response = await fetch("orcstar_bg.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bar = document.querySelector("progress");
  bar.max = length;
  const count = (chunk, stream) => {
    bar.value += chunk.length;
    stream.enqueue(chunk);
  };
  const body = response.body.pipeThrough(new TransformStream({ transform: count }));
  // Not every host knows the type that compiling on the way needs.
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
}

if (!document.createElement("canvas").getContext("webgl2")) {
  fail("The game needs WebGL2, which this browser lacks or has switched off. Try another, or switch on hardware acceleration in its settings.");
} else {
  try {
    await init({ module_or_path: download() });
    await files.load(notifyOfRefusal);
    const log = new URLSearchParams(location.search).get("log");
    play(["debug", "trace"].includes(log) ? log : "warn");
  } catch (error) {
    fail(`The game couldn't be loaded: ${error.message}. Reload the page to try again.`);
    throw error;
  }
}
