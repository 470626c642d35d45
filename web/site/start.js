// Loads the game behind a progress bar, and starts it.

import * as files from "./files.js";
import init, { play } from "./orcstar.js";
import { fail, notifyOfRefusal } from "./page.js";
// `web/build` writes this: a compressing server doesn't tell the length of what it sends.
import length from "./length.js";

async function download(name, onProgress) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  const count = (chunk, stream) => {
    onProgress?.(chunk.length);
    stream.enqueue(chunk);
  };
  return new Response(response.body.pipeThrough(new TransformStream({ transform: count }))).arrayBuffer();
}

/** The game's module. `web/packer` says why it comes packed. */
async function fetchGame() {
  const bar = Object.assign(document.querySelector("progress"), { max: length });
  const [packed, unpacker] = await Promise.all([
    download("orcstar.wasm.xz", (bytes) => (bar.value += bytes)),
    download("unpack.wasm").then(WebAssembly.instantiate),
  ]);
  const { buffer, unpack, memory } = unpacker.instance.exports;
  const view = (length) => {
    // The call may grow the memory.
    const start = buffer(length);
    return new Uint8Array(memory.buffer, start, length);
  };
  view(packed.byteLength).set(new Uint8Array(packed));
  const game = view(unpack());
  if (game.length === 0) throw new Error("it arrived damaged");
  return game;
}

if (!document.createElement("canvas").getContext("webgl2")) {
  fail("The game needs WebGL2, which this browser lacks or has switched off. Try another, or switch on hardware acceleration in its settings.");
} else {
  try {
    await init({ module_or_path: fetchGame() });
    await files.load(notifyOfRefusal);
    const log = new URLSearchParams(location.search).get("log");
    play(["debug", "trace"].includes(log) ? log : "warn");
  } catch (error) {
    fail(`The game couldn't be loaded: ${error.message}. Reload the page to try again.`);
    throw error;
  }
}
