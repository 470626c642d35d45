// The game's files. They are read from memory, written through to IndexedDB, and kept alike in
// every tab. `src/storage/browser.rs` is the other side.

// Each folder of a host is a site of its own.
const NAME = `orcstar ${new URL(".", import.meta.url).pathname}`;
const files = new Map();
const otherTabs = new BroadcastChannel(NAME);
const releases = new Map();
let database, lockedElsewhere, complain;
let writing = 0;
const unkept = new Set();

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Reads what earlier visits left. `onFailure` is told when a file can't be kept. */
export async function load(onFailure) {
  complain = onFailure;
  otherTabs.onmessage = ({ data }) => remember(data);
  try {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
    database = await settled(opening);
    (await settled(database.transaction("files").objectStore("files").getAll())).forEach(remember);
  } catch (error) {
    console.warn("This browser keeps no files:", error);
  }
  const locks = await navigator.locks?.query().catch(() => undefined);
  lockedElsewhere = new Set(locks?.held.map((lock) => lock.name));
}

function remember(file) {
  if (file.bytes) files.set(file.path, file);
  else files.delete(file.path);
}

async function keep(file) {
  remember(file);
  otherTabs.postMessage(file);
  writing += 1;
  try {
    const change = database.transaction("files", "readwrite");
    const store = change.objectStore("files");
    if (file.bytes) store.put(file);
    else store.delete(file.path);
    await new Promise((resolve, reject) => Object.assign(change, { oncomplete: resolve, onabort: reject }));
    unkept.delete(file.path);
  } catch {
    // Progress is written all the time, and is complained of once.
    if (!unkept.has(file.path) && (unkept.size === 0 || !file.path.startsWith("/data/"))) {
      complain("This browser's storage is full or switched off, so nothing outlives this page. Download what you want to keep.");
    }
    unkept.add(file.path);
  } finally {
    writing -= 1;
  }
}

/** Whether leaving now would lose a file. */
export const areAtRisk = () => writing > 0 || [...unkept].some((path) => !path.startsWith("/data/"));

export const read = (path) => files.get(path)?.bytes;
export const paths = () => [...files.keys()];
export const remove = (path) => void keep({ path });

export function stamp(path) {
  const file = files.get(path);
  return file && Float64Array.of(file.changed, file.bytes.length);
}

export function write(path, bytes) {
  const changed = Math.max(Date.now(), (files.get(path)?.changed ?? 0) + 1);
  // The bytes are a view of the game's memory.
  keep({ path, changed, bytes: bytes.slice() });
}

export function lock(path) {
  const name = NAME + path;
  if (lockedElsewhere.has(name) || releases.has(path)) return false;
  const released = new Promise((release) => releases.set(path, release));
  navigator.locks?.request(name, () => released);
  return true;
}

export function unlock(path) {
  releases.get(path)?.();
  releases.delete(path);
}
