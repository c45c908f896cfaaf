// The coach takes seconds over a game, and its reader goes to the board and back, so its findings are kept.
import { get, post } from "../lib/api.js";
import { pause, useFetched } from "../lib/async.js";
import { useState } from "../lib/ui.js";

/** @typedef {import("../lib/i18n.js").Phrase} Phrase */
/** @typedef {import("../lib/types.js").Move} Move */
/** @typedef {import("../lobby/records.js").Replay} Replay */
/**
 * @typedef {object} Decision
 * @property {number} move its index in the record
 * @property {number} round
 * @property {Phrase} played
 * @property {Phrase} better
 * @property {Phrase | null} fault
 * @property {Phrase} reason
 * @property {Move} played_move
 * @property {Move} better_move
 * @property {number} loss
 * @property {number} margin
 * @property {boolean} within_noise
 * @property {import("../lib/types.js").Options[]} guide
 */
/** @typedef {{chances: number[][], decisions?: Decision[][], summary?: Phrase[][], points?: Points}} Findings */
/** @typedef {Record<string, number>[]} Points by seat and source */
/** @typedef {{loss: number, verdict: string, text: Phrase}} Judgement */

/** The server holds a request for some seconds before it says that the work goes on. */
const PAUSES_MS = { working: 100, compiling: 1000 };

/** @type {WeakMap<Replay, Findings>} */
const made = new WeakMap();

/**
 * @param {() => Promise<any>} ask
 * @param {AbortSignal} signal
 * @param {(status: string) => void} [onWaiting]
 */
async function whenReady(ask, signal, onWaiting) {
  for (;;) {
    signal.throwIfAborted();
    const answer = await ask();
    if (!answer.status) return answer;
    onWaiting?.(answer.status);
    await pause(PAUSES_MS[/** @type {keyof typeof PAUSES_MS} */ (answer.status)]);
  }
}

/**
 * The chances come first, and then the decisions and the summary.
 * @param {Replay} game
 * @returns {Partial<Findings> & {status: string, error?: unknown, again: () => void}}
 */
export function useFindings(game) {
  const [{ status }, setProgress] = useState({ status: "working" });
  const { error, again } = useFetched(
    async (signal) => {
      while (!made.get(game)?.decisions) {
        const query = `?chart=${!made.has(game)}`;
        const ask = () =>
          game.table
            ? get(`api/tables/${game.table}/review${query}`, { signal })
            : post(`api/review${query}`, game.file, { signal });
        made.set(game, await whenReady(ask, signal, (status) => setProgress({ status })));
        setProgress({ status: "working" });
      }
    },
    [game],
  );
  return { ...made.get(game), status, error, again };
}

/**
 * Asks about a move in place of one of the record's.
 * @type {(game: Replay, at: number, question: string, move: Move, signal?: AbortSignal) => Promise<any>}
 */
export const askAbout = (game, at, question, move, signal) =>
  post(`api/review/${question}?${new URLSearchParams({ at: `${at}`, move: JSON.stringify(move) })}`, game.file, {
    signal,
  });

/** @type {(game: Replay, at: number, move: Move, signal: AbortSignal) => Promise<Judgement>} */
export const judge = (game, at, move, signal) => whenReady(() => askAbout(game, at, "judge", move, signal), signal);

/** A smaller loss is shown to a tenth of a point. */
const FINE = 0.02;

/**
 * Returns the mover's chance of winning in percent, less each of some losses.
 * @type {(decision: Decision, chances: number[][], losses: number[]) => number[]}
 */
export function chancesAfter({ move, guide }, chances, losses) {
  const steps = losses.some((loss) => loss > 0 && loss < FINE) ? 10 : 1;
  return losses.map((loss) => Math.round(100 * steps * Math.max(0, chances[move][guide[0].seat] - loss)) / steps);
}
