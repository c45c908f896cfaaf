// This module holds hooks for work that waits on the server.
import { useEffect, useRef, useState } from "./ui.js";
import { useNoReload } from "./upgrade.js";

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns the outcome of `fetcher`, which runs again when `inputs` change or `again` is called.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} fetcher
 * @param {unknown[]} inputs
 * @returns {{value?: T, error?: unknown, again: () => void}}
 */
export function useFetched(fetcher, inputs) {
  const [outcome, setOutcome] = useState({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    fetcher(stop.signal).then(
      (value) => stop.signal.aborted || setOutcome({ value }),
      (error) => stop.signal.aborted || setOutcome({ error }),
    );
    return () => stop.abort();
  }, [...inputs, attempt]);
  return { ...outcome, again: () => setAttempt((before) => before + 1) };
}

/**
 * Runs one thing at a time, so that a double tap counts once, and keeps its failure to be shown.
 * @returns {{run: (work: () => Promise<unknown>) => Promise<void>, busy: boolean, error: unknown}}
 */
export function useAction() {
  const running = useRef(false);
  const [state, setState] = useState({ busy: false, error: /** @type {unknown} */ (null) });
  useNoReload(state.busy);
  /** @param {() => Promise<unknown>} work */
  async function run(work) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: null });
    let error = null;
    try {
      await work();
    } catch (thrown) {
      error = thrown;
    }
    running.current = false;
    setState({ busy: false, error });
  }
  return { run, ...state };
}
