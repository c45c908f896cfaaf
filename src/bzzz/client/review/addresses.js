// A replay's address says what is on show, so that a reload and the browser's Back keep one's place.
import { addressOf, replaceAddress } from "../lib/router.js";
import { useLayoutEffect } from "../lib/ui.js";

/**
 * @typedef {object} Links
 * @property {(place?: {move?: number, decision?: number}) => string} review at a move of its chart, or at a decision
 * @property {(move: number) => string} board
 * @property {(move: number, trying?: boolean) => string} decision
 */

/** Safari refuses more than 100 changes of address in 30 seconds, and a drag along a slider would make them. */
const BURST = { changes: 60, ms: 30_000 };
const SETTLE_MS = 1000;
/** @type {number[]} */
let changedAt = [];

/**
 * @param {string} source such as `table=ID`
 * @param {number | null} seat whose game is being looked at, if that has been chosen
 * @returns {Links}
 */
export function linksFor(source, seat) {
  const base = addressOf(`replay?${source}${seat === null ? "" : `&seat=${seat}`}`);
  return {
    review: (place = {}) => [`${base}&review`, ...Object.entries(place).map((pair) => pair.join("="))].join("&"),
    board: (move) => `${base}&move=${move}`,
    decision: (move, trying) => `${base}&decision=${move}${trying ? "&try" : ""}`,
  };
}

/**
 * Returns a parameter that is a whole number below `limit`, or else null.
 * @type {(query: URLSearchParams, name: string, limit?: number) => number | null}
 */
export function numberIn(query, name, limit = Infinity) {
  const text = query.get(name) ?? "";
  return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : null;
}

/** @param {string} address */
function changeAddress(address) {
  changedAt.push(performance.now());
  replaceAddress(address);
}

/** @param {string} address is kept in the address bar */
export function useAddress(address) {
  useLayoutEffect(() => {
    changedAt = changedAt.filter((time) => time > performance.now() - BURST.ms);
    if (changedAt.length < BURST.changes) return changeAddress(address);
    const timer = setTimeout(() => changeAddress(address), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [address]);
}
