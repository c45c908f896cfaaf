// This module keeps what the device remembers. What the browser refuses to store lasts only as long as the page, and
// whoever shows it asks `isStored` and says so.
import { Store } from "./store.js";
import { useEffect, useRef, useState } from "./ui.js";

// Two servers under different sub-paths share an origin, and so its storage.
const PREFIX = `bzzz:${new URL(document.baseURI).pathname}`;

/** Safari, and every browser on an iPhone, deletes a site's storage after seven days of use without a visit to it. */
export const mayBeDeleted = navigator.vendor.startsWith("Apple") && !matchMedia("(display-mode: standalone)").matches;

// Safari grants or refuses this in silence, where Firefox would ask the player. Plain http lacks it.
if (mayBeDeleted) navigator.storage?.persist?.().catch(() => {});

/** This store changes whenever the browser refuses something, or at last takes it. */
export const refusals = new Store({});

class JsonStorage {
  /** @type {Map<string, unknown>} */
  #refused = new Map();
  #storage;

  /** @param {() => Storage} storage a function, since a browser that blocks storage throws at its very name */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @type {<T>(name: string, fallback: T) => T} */
  load = (name, fallback) => {
    if (this.#refused.has(name)) return /** @type {any} */ (this.#refused.get(name));
    try {
      return JSON.parse(this.#storage().getItem(PREFIX + name) ?? "null") ?? fallback;
    } catch {
      return fallback;
    }
  };

  /**
   * Returns the names that start so, whether their values were stored or refused.
   * @param {string} start
   */
  names = (start) => {
    const names = new Set(this.#refused.keys());
    try {
      for (const name of Object.keys(this.#storage()))
        if (name.startsWith(PREFIX)) names.add(name.slice(PREFIX.length));
    } catch {
      // Storage is blocked, so everything has been refused.
    }
    return [...names].filter((name) => name.startsWith(start));
  };

  /**
   * Stores a value, and returns whether the browser took it.
   * @type {(name: string, value: unknown) => boolean}
   */
  save = (name, value) => {
    const before = this.#refused.size;
    try {
      this.#storage().setItem(PREFIX + name, JSON.stringify(value));
      this.#refused.delete(name);
    } catch {
      this.#refused.set(name, value);
    }
    if (this.#refused.size !== before) refusals.set({});
    return this.isStored(name);
  };

  /** @param {string} name */
  forget = (name) => {
    this.#refused.delete(name);
    try {
      this.#storage().removeItem(PREFIX + name);
    } catch {
      // Storage is blocked, so it holds nothing.
    }
    // There may be room now.
    for (const [refused, value] of this.#refused) this.save(refused, value);
  };

  /** @param {string} name */
  isStored = (name) => !this.#refused.has(name);
}

export const { load, names, save, forget, isStored } = new JsonStorage(() => localStorage);

/** This holds what belongs to one tab and outlasts a reload. */
export const tab = new JsonStorage(() => sessionStorage);

/**
 * Returns the values whose names start so.
 * @param {string} start
 * @returns {unknown[]}
 */
export const loadAll = (start) => names(start).flatMap((name) => load(name, null) ?? []);

/** @param {string} start */
export const allStored = (start) => names(start).every(isStored);

/** Says whether a reload would lose a seat, a draft, a ruleset, a result or an opened file. */
export const hasUnstoredWork = () =>
  !["game:", "draft:", "ruleset:", "result:"].every(allStored) || !tab.isStored("file");

// The browser then asks before it closes or reloads a page that has the only copy of somebody's design.
addEventListener("beforeunload", (event) => {
  if (allStored("draft:")) return;
  event.preventDefault();
  event.returnValue = true;
});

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
