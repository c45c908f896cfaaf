// The engine's large files. They are compressed beforehand, since a plain file server may compress nothing.
import { EngineError } from "./calls.js";
import { parts } from "./parts.js";

/** @typedef {keyof typeof parts} Part */

/** A download that brings nothing for this long has broken off. */
const STALL_MS = 30_000;
/** The service worker finds the files here, and so need not fetch them a second time. */
const CACHE = `bzzz ${new URL("../../../", import.meta.url).pathname} parts`;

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
    const response = await fetch(addressOf(name), { signal: stalled.signal });
    const cache = await globalThis.caches?.open(CACHE).catch(() => {});
    const copy = cache && !(await cache.match(addressOf(name))) && response.clone();
    let size = 0;
    const counting = new TransformStream({
      transform(chunk, next) {
        size += chunk.length;
        onProgress?.(chunk.length);
        keepWaiting();
        next.enqueue(chunk);
      },
    });
    const unpacked = response.body?.pipeThrough(counting).pipeThrough(new DecompressionStream("gzip"));
    const content = await new Response(unpacked).arrayBuffer();
    if (size !== parts[name].size) throw new Error(`${name} is not whole`);
    if (copy) await cache.put(addressOf(name), copy).catch(console.warn);
    return content;
  } catch (error) {
    console.warn(error);
    throw new EngineError("download");
  } finally {
    clearTimeout(timer);
  }
}
