// All that the game asks of the page around it. `src/game/sharing/page.rs` is the other side.
// Whatever comes from a link or a file goes to the game as data, and never into the document.

import { areAtRisk } from "./files.js";

const MOST_BYTES = 256 << 20;
const MOST_FILES = 5000;
const canvas = document.querySelector("canvas");
const cover = document.querySelector("#cover");
const parcels = [];
const refusals = [];
let link = location.hash.slice(1);
let notice, audio, isUnsaved;

/** Takes the loading screen away. */
export function ready() {
  cover.hidden = true;
  canvas.focus();
}

/** Puts a message in the game's place. */
export function fail(message) {
  cover.hidden = false;
  cover.querySelector("#message").textContent = message;
  cover.querySelector("progress").hidden = true;
}

/** Has the game say why something didn't work. */
export const notifyOfRefusal = (cause) => void refusals.push(cause);

// The game asks for these in every frame, and gets each thing once.
export const takeFiles = () => parcels.shift();
export const takeRefusal = () => refusals.shift();
export const takeLink = () => [link || undefined, (link = "")][0];
export const takeNotice = () => [notice, (notice = undefined)][0];

/** Says whether leaving would lose edits. */
export function guard(hasEdits) {
  isUnsaved = hasEdits;
}

/** Shows the file picker. */
export function pick() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => receive(async () => [...input.files].map((file) => [file.name, file]));
  input.click();
}

/** Hands a file to the user. */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Puts this after the address's `#`, and copies the address. */
export async function copyLink(fragment) {
  history.replaceState(null, "", `#${fragment}`);
  try {
    await navigator.clipboard.writeText(location.href);
    notice = "The link is copied.";
  } catch {
    notice = "The link is in the address bar. Copy it from there.";
  }
}

/** Plays some samples, once a touch or a key has allowed sound. */
export function sound(samples, sampleRate) {
  if (!audio) return;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start();
}

async function receive(list) {
  try {
    const files = await list();
    if (files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
      throw new Error(`they are larger than the limit of ${MOST_BYTES >> 20} MiB`);
    }
    const read = async ([path, file]) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) });
    if (files.length > 0) parcels.push(await Promise.all(files.map(read)));
  } catch (error) {
    notifyOfRefusal(`The files can't be read: ${error.message}.`);
  }
}

/** Adds a dropped file, or all that is in a dropped folder, to `files`. */
async function walk(entry, files) {
  if (files.length >= MOST_FILES) throw new Error(`there are more than ${MOST_FILES}`);
  if (entry.isFile) return files.push([entry.fullPath, await new Promise(entry.file.bind(entry))]);
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length > 0; ) {
    for (const child of batch) if (!child.name.startsWith(".")) await walk(child, files);
  }
}

addEventListener("dragover", (event) => {
  event.preventDefault();
  notice = "Drop it to open it";
});

addEventListener("drop", (event) => {
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  receive(async () => {
    const files = [];
    for (const [entry, file] of dropped) {
      if (entry?.isDirectory) await walk(entry, files);
      else files.push([file.name, file]);
    }
    return files;
  });
});

addEventListener("hashchange", () => (link = location.hash.slice(1)));

// The address stops naming what is shown as soon as that may change, or a reload would undo the change.
canvas.addEventListener("pointerdown", () => {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
});

addEventListener("beforeunload", (event) => {
  if (isUnsaved || areAtRisk()) event.preventDefault();
});

for (const gesture of ["pointerdown", "pointerup", "keydown"]) {
  addEventListener(gesture, () => {
    if (navigator.userActivation?.isActive !== false) (audio ??= new AudioContext()).resume();
  }, true);
}

canvas.addEventListener("keydown", (event) => {
  const isChord = event.ctrlKey || event.metaKey;
  const ours = isChord ? /^[sozy]$/i : /^(.|Tab|Backspace|Home|End|Page.*|Arrow.*)$/;
  if (ours.test(event.key) && !event.altKey) event.preventDefault();
});

// The browser would follow a touch with a mouse's click, and a pinch on a trackpad with its own zoom.
for (const kind of ["contextmenu", "wheel", "touchend"]) {
  canvas.addEventListener(kind, (event) => event.cancelable && event.preventDefault(), { passive: false });
}

canvas.addEventListener("webglcontextlost", () => fail("The browser took the graphics away. Reload the page to go on."));

addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) fail("The game has stopped. Reload the page to go on.");
});
