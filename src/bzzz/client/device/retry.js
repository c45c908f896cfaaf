// These functions repeat work that has to reach the server in the end.
import { ApiError } from "../lib/api.js";
import { pause } from "../lib/async.js";
import { route } from "../lib/router.js";

/** These are refusals that say nothing of the request itself, and that the server's operator may put right. */
const OPERATORS_FAULTS = ["unknown_host", "other_site", "table_damaged"];

const AGREEMENT_POLL_MS = 2000;

/**
 * Says whether a return link has to wait until somebody at the table agrees to it.
 * @param {unknown} error
 */
export const needsAgreement = (error) => error instanceof ApiError && error.code === "needs_agreement";

/**
 * Says whether the same request may well work in a moment. The code "unexpected" marks a proxy's answer.
 * @param {unknown} error
 */
const isTransient = (error) =>
  error instanceof ApiError &&
  (error.unreachable || [408, 429, 500].includes(error.status) || error.code === "unexpected" || needsAgreement(error));

/**
 * Says whether the server has refused a request for good.
 * @param {unknown} error
 */
export const isFinal = (error) =>
  error instanceof ApiError && !isTransient(error) && !OPERATORS_FAULTS.includes(error.code);

/** @param {number} failures */
const retryDelay = (failures) => Math.min(1000 * 2 ** failures, 15_000) * (0.5 + Math.random() / 2);

/**
 * Repeats `work` after each passing failure, for as long as this page is shown.
 * @param {() => Promise<unknown>} work
 * @param {(error: unknown) => void} onFailure
 */
export async function retryOnThisPage(work, onFailure) {
  const page = route.value;
  for (let failures = 0; route.value === page; failures++) {
    try {
      return void (await work());
    } catch (error) {
      if (!isTransient(error)) throw error;
      onFailure(error);
      await pause(needsAgreement(error) ? AGREEMENT_POLL_MS : retryDelay(failures));
    }
  }
}

/**
 * Gives a function that runs `task`, never twice at once, and again by itself after a passing failure.
 * @param {() => Promise<unknown>} task
 * @returns {() => Promise<unknown>} the outcome of the next run to begin
 */
export function inBackground(task) {
  let [latest, queued, failures, timer] = [/** @type {Promise<unknown>} */ (Promise.resolve()), false, 0, 0];
  const begin = () => {
    queued = false;
    clearTimeout(timer);
    return task();
  };
  return function run() {
    if (queued) return latest;
    queued = true;
    latest = latest.then(begin, begin);
    latest.then(
      () => (failures = 0),
      (error) => {
        if (isTransient(error)) timer = setTimeout(run, retryDelay(failures++));
        else console.warn(error);
      },
    );
    return latest;
  };
}
