// Each of this device's games is stored by itself, so that two tabs never write over each other's keys.
import { ApiError, get } from "../lib/api.js";
import { forget, isStored, load, loadAll, save } from "../lib/storage.js";
import { Store } from "../lib/store.js";
import { saveResult } from "./results.js";

/** @typedef {import("./connection.js").TableView} TableView */
/**
 * @typedef {object} SavedGame
 * @property {string} id
 * @property {string} key
 * @property {number} touched when it was last seen to change, in milliseconds since 1970
 * @property {number} [version]
 * @property {number} [prompt]
 * @property {string[]} [players]
 * @property {GameStatus} [standing]
 */
/**
 * @typedef {object} GameStatus
 * @property {number} [seat]
 * @property {number} [round]
 * @property {boolean} [yourTurn]
 * @property {string[]} [toMove]
 * @property {string[]} [winners]
 * @property {number[]} [covered] those of the `winners`, by their places there, whose game a stand-in played
 * @property {boolean} [ended] early
 * @property {boolean} [paused]
 * @property {"mine" | "theirs" | null} [vote] whose answer a vote waits for
 * @property {string} [ruleset]
 * @property {string[]} [bots]
 * @property {number[]} [scores]
 * @property {boolean} [freed] the seat was freed before the start
 * @property {boolean} [standIn] a bot is playing for this device
 * @property {boolean} [invited] it is a rematch that this device has not joined
 * @property {boolean} [seatLost]
 * @property {boolean} [alone] no person plays on another device
 * @property {string | null} [rematch] the next table's id
 * @property {string} [refusal] the code with which the server refuses to show it
 */

/** This count rises whenever this tab keeps or forgets a key. */
export const keyChanges = new Store(0);

/** @param {string} id */
const known = (id) => load(`game:${id}`, /** @type {SavedGame | null} */ (null));

/**
 * How a game stands is stored apart from its key, so that noting it can never put back a key that another tab replaced.
 * @param {SavedGame} game
 * @returns {SavedGame}
 */
const withStatus = (game) => ({ ...game, ...load(`standing:${game.id}`, {}) });

/** @param {string} id */
export const keyFor = (id) => known(id)?.key ?? null;

/** @type {(id: string, key: string) => void} */
export function keepKey(id, key) {
  save(`game:${id}`, { id, key, touched: Date.now() });
  keyChanges.set(keyChanges.value + 1);
}

/** @param {string} id */
export function forgetGame(id) {
  // The game before it would otherwise offer it again.
  for (const game of savedGames()) if (game.standing?.rematch === id) save(`rematch:${game.id}`, "closed");
  forget(`game:${id}`);
  for (const kind of ["standing", "lessons", "chat", "rematch", "device", "recovery", "push"]) forget(`${kind}:${id}`);
  keyChanges.set(keyChanges.value + 1);
}

/** Returns the games, the latest first. */
export const savedGames = () =>
  /** @type {SavedGame[]} */ (loadAll("game:")).map(withStatus).sort((a, b) => b.touched - a.touched);

/** Returns the ids of the games whose keys the browser would not store. */
export const unstoredGames = () => savedGames().flatMap(({ id }) => (isStored(`game:${id}`) ? [] : id));

/** @param {SavedGame} game */
export const isOver = ({ standing }) => Boolean(standing?.winners?.length || standing?.ended);

/**
 * To the rules, a game that was ended early is not over. To every page it is, with no winner.
 * @param {TableView} view
 * @returns {TableView}
 */
export const withEnding = (view) =>
  view.ended && view.position
    ? { ...view, position: { ...view.position, step: "over", ending: "early", to_move: [] } }
    : view;

/**
 * Reads a table without counting as present at it.
 * @type {(id: string, key: string | null) => Promise<TableView>}
 */
export const peek = (id, key) => get(`api/tables/${id}?present=false`, { key, seconds: 10 }).then(withEnding);

/**
 * Says whether `peek` failed because the table has been pruned or is damaged.
 * @param {unknown} error
 */
export const isUnreadable = (error) => error instanceof ApiError && ["no_table", "table_damaged"].includes(error.code);

/**
 * Notes how one of this device's games stands, for the home page.
 * @param {TableView} view
 */
export function saveStatus(view) {
  const { id, seats, yours, position, version, prompt, host, rematch, can_reclaim, result, vote, paused } = view;
  const kept = known(id);
  if (!kept) return;
  if (result) saveResult(id, result);
  const game = withStatus(kept);
  /** @param {number} seat */
  const nameOf = (seat) => seats[seat].name ?? "";
  /** @type {GameStatus} */
  const standing = {
    seat: yours[0],
    round: position?.round,
    yourTurn: !(vote || paused) && position?.to_move.some((seat) => yours.includes(seat) && !seats[seat].stand_in),
    toMove: position?.to_move.map(nameOf),
    winners: position?.winners.map(nameOf),
    covered: position?.winners.flatMap((seat, place) => (seats[seat].covered ? place : [])),
    ended: view.ended,
    paused,
    vote: vote && (vote.undecided.some((seat) => yours.includes(seat)) ? "mine" : "theirs"),
    ruleset: view.ruleset,
    bots: seats.flatMap(({ bot }) => bot ?? []),
    scores: position?.players.map(({ score }) => score),
    freed: view.freed,
    standIn: yours.some((seat) => seats[seat].stand_in),
    invited: yours.some((seat) => seats[seat].invited),
    seatLost: !yours.length && (!host || can_reclaim.length > 0),
    alone: seats.every(({ bot }, seat) => bot || yours.includes(seat)),
    rematch,
  };
  const players = seats.flatMap(({ name }) => name ?? []);
  // The version also rises for what nobody sees, such as a device link.
  const same = version === game.version || (prompt === game.prompt && players.join() === game.players?.join());
  save(`standing:${id}`, { version, prompt, players, standing, touched: same ? game.touched : Date.now() });
}

/** @type {(game: SavedGame, refusal: string) => void} */
export function saveRefusal({ id, version, prompt, players, standing, touched }, refusal) {
  if (known(id)) save(`standing:${id}`, { version, prompt, players, standing: { ...standing, refusal }, touched });
}
