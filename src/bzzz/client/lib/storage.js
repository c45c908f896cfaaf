// What this device remembers. Where the browser refuses to store, it lasts as long as the page.
import { useEffect, useRef, useState } from "./ui.js";

/** @type {Map<string, unknown>} */
const unstored = new Map();

// Two servers under different sub-paths share an origin, and so its storage.
const prefix = `bzzz:${new URL(document.baseURI).pathname}`;

/** Safari, and every browser on an iPhone, deletes a site's storage after seven days of use without a visit to it. */
export const mayBeDeleted = navigator.vendor.startsWith("Apple") && !matchMedia("(display-mode: standalone)").matches;

// Safari grants or refuses this in silence, where Firefox would ask the player. Plain http lacks it.
if (mayBeDeleted) navigator.storage?.persist?.().catch(() => {});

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

/** The names of what the browser has refused to store. */
export const unstoredNames = () => [...unstored].flatMap(([name, value]) => (value === null ? [] : name));

/** @type {Map<string, unknown>} */
const backup = new Map();

/**
 * Like `save`, for what a reload must not lose. If the browser refuses it, this tab keeps a copy.
 * @type {(name: string, value: unknown) => void}
 */
export function saveWithBackup(name, value) {
  save(name, value);
  if (value !== null && unstored.has(name)) backup.set(name, value);
  else if (!backup.delete(name)) return;
  writeBackup();
}

/** Full storage leaves the session's, and a browser that blocks both still keeps the history's state. */
function writeBackup() {
  try {
    sessionStorage.setItem(`${prefix}backup`, JSON.stringify([...backup]));
  } catch {
    history.replaceState({ ...history.state, backup: [...backup] }, "");
  }
}

/** @type {Map<string, unknown>} */
const ofThisTab = new Map();

/**
 * Like `load`, for what belongs to this tab alone and outlasts a reload.
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function loadForTab(name, fallback) {
  try {
    return ofThisTab.get(name) ?? JSON.parse(sessionStorage.getItem(prefix + name) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @type {(name: string, value: unknown) => void} */
export function saveForTab(name, value) {
  ofThisTab.set(name, value);
  try {
    sessionStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // It lasts as long as the page.
  }
}

for (const [name, value] of history.state?.backup ?? loadForTab("backup", [])) {
  backup.set(name, value);
  saveWithBackup(name, value);
}
// Each entry of the history has a state of its own, and any of them may be the one that is reloaded.
addEventListener("popstate", () => (backup.size || history.state?.backup) && writeBackup());

/** @param {() => void} listener called when another tab has stored something, or may have while this one slept */
export function useOtherTabs(listener) {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const call = () => latest.current();
    const events = ["storage", "pageshow", "visibilitychange"];
    for (const event of events) addEventListener(event, call);
    return () => {
      for (const event of events) removeEventListener(event, call);
    };
  }, []);
}

/**
 * Like `useState`, but remembered on this device and shared by its tabs. To change a part of the value, give a
 * function: it gets what is stored now, which another tab may have changed.
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {[T, (next: T | ((stored: T) => T)) => void]}
 */
export function useStored(name, fallback) {
  const [value, setValue] = useState(() => load(name, fallback));
  useOtherTabs(() => {
    const stored = load(name, fallback);
    if (JSON.stringify(stored) !== JSON.stringify(value)) setValue(stored);
  });
  return [
    value,
    (next) => {
      const changed = next instanceof Function ? next(load(name, fallback)) : next;
      save(name, changed);
      setValue(changed);
    },
  ];
}
