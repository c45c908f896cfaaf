import { useLayoutEffect, useState } from "./ui.js";

/**
 * A store is a value that lives outside the components, and that they can follow.
 * @template T
 */
export class Store {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /**
   * @param {(value: T) => void} listener
   * @returns {() => void} what stops it listening
   */
  follow(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/**
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const [, setValue] = useState(store.value);
  useLayoutEffect(() => {
    setValue(store.value);
    return store.follow(setValue);
  }, [store]);
  return store.value;
}
