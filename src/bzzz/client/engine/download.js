// The engine's large files. They are compressed beforehand, since a plain file server may compress nothing.
import { EngineError } from "./calls.js";
import { parts } from "./parts.js";

/** @typedef {keyof typeof parts} Part */

/** A download that brings nothing for this long has broken off. */
const STALL_MS = 30_000;

/** @param {Part} name */
export const addressOf = (name) => new URL(`../../../${parts[name].path}`, import.meta.url).href;

/** @param {Part[]} names */
export const sizeOf = (names) => names.reduce((sum, name) => sum + parts[name].size, 0);

/**
 * Fetches and unpacks a file. Its checksum and its length show whether it is whole.
 * @param {Part} name
 * @param {(bytes: number) => void} [onProgress]
 */
export async function download(name, onProgress) {
  const stalled = new AbortController();
  let timer = 0;
  const keepWaiting = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), STALL_MS);
  };
  try {
    keepWaiting();
    const reader = (await fetch(addressOf(name), { signal: stalled.signal })).body?.getReader();
    const chunks = [];
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      chunks.push(next.value);
      onProgress?.(next.value.length);
      keepWaiting();
    }
    const packed = new Blob(chunks);
    if (packed.size !== parts[name].size) throw new Error(`${name} is not whole`);
    const content = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    await keepOffline(addressOf(name), packed).catch(console.warn);
    return content;
  } catch (error) {
    console.warn(error);
    throw new EngineError("download");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Leaves a file where the service worker finds it, which then need not fetch it a second time.
 * @type {(address: string, packed: Blob) => Promise<void>}
 */
async function keepOffline(address, packed) {
  const cache = await globalThis.caches?.open(`bzzz ${new URL("../../../", import.meta.url).pathname} parts`);
  if (cache && !(await cache.match(address))) await cache.put(address, new Response(packed));
}
