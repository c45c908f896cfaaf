// What this device remembers. Where the browser refuses to store, it lasts as long as the page.
import { useState } from "./ui.js";

/** @type {Map<string, unknown>} */
const unstored = new Map();

// Two servers under different sub-paths share an origin, and so its storage.
const prefix = `bzzz:${new URL(document.baseURI).pathname}`;

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function load(name, fallback) {
  if (unstored.has(name)) return /** @type {T} */ (unstored.get(name)) ?? fallback;
  try {
    return JSON.parse(localStorage.getItem(prefix + name) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * Everything stored under a name that starts so.
 * @param {string} start
 * @returns {unknown[]}
 */
export function loadAll(start) {
  const names = new Set(unstored.keys());
  try {
    for (const name of Object.keys(localStorage)) if (name.startsWith(prefix)) names.add(name.slice(prefix.length));
  } catch {
    // Storage is forbidden, so `unstored` is all there is.
  }
  return [...names].flatMap((name) => (name.startsWith(start) ? (load(name, null) ?? []) : []));
}

/**
 * @param {string} name
 * @param {unknown} value null forgets it
 */
export function save(name, value) {
  try {
    if (value === null) localStorage.removeItem(prefix + name);
    else localStorage.setItem(prefix + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

/**
 * Like `useState`, but remembered on this device.
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {[T, (value: T) => void]}
 */
export function useStored(name, fallback) {
  const [value, setValue] = useState(() => load(name, fallback));
  return [
    value,
    (next) => {
      save(name, next);
      setValue(next);
    },
  ];
}
