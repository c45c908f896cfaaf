// Each of this device's results against the ladder is stored under its table's id, so none can count twice.
import { load, loadAll, save, useOtherTabs } from "../lib/storage.js";
import { Store, useStore } from "../lib/store.js";
import { TOP } from "./levels.js";

/** @typedef {import("../lib/types.js").Result} Result */

/** At one table, a level wins about so many times as often as the level below it. */
const STEP = 3;
/** A game counts this much compared with the one after it, since people get better. */
const FADE = 0.93;
/** A player's own level is expected within this many levels of those that they choose. */
const SPREAD = 1.1;

const changes = new Store(0);
const noteChange = () => changes.set(changes.value + 1);

/** @type {(id: string, result: Result) => void} */
export function saveResult(id, result) {
  if (load(`result:${id}`, null)) return;
  save(`result:${id}`, result);
  noteChange();
}

/** Returns the results, the oldest first. */
export function useResults() {
  useStore(changes);
  useOtherTabs(noteChange);
  return /** @type {Result[]} */ (loadAll("result:")).sort((a, b) => a.at - b.at);
}

/** @param {Result} result */
export const wasHelped = ({ hints, undos }) => hints || undos;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {Result} result */
const oppositionOf = ({ levels }) => sum(levels.map((level) => STEP ** level));

/**
 * Returns the level of bots that would together be as strong as a game's, which may have been of several levels.
 * @param {Result} result
 */
export const levelOfGame = (result) =>
  Math.min(TOP, Math.round(Math.log(oppositionOf(result) / result.levels.length) / Math.log(STEP)));

/**
 * Returns the player's likeliest level in a Bradley-Terry model. Against it they would win their share.
 * @param {Result[]} results the oldest first
 * @returns {number | null} null without a game that was played unaided
 */
export function suggestedLevel(results) {
  const games = results.filter((result) => !wasHelped(result)).reverse();
  if (!games.length) return null;
  /** @param {(game: Result) => number} of */
  const weighted = (of) => sum(games.map((game, age) => FADE ** age * of(game)));
  const usual = weighted(levelOfGame) / weighted(() => 1);
  const fits = Array.from({ length: TOP }, (_, index) => {
    const own = STEP ** (index + 1);
    const likelihood = weighted((game) => {
      const chance = own / (own + oppositionOf(game));
      return game.won * Math.log(chance) + (1 - game.won) * Math.log(1 - chance);
    });
    return likelihood - ((index + 1 - usual) / SPREAD) ** 2 / 2;
  });
  return fits.indexOf(Math.max(...fits)) + 1;
}
