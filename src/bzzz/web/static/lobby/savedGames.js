// This device's games. Each is stored by itself, so that two tabs never write over each other's keys.
import { load, loadAll, save } from "../lib/storage.js";

/**
 * @typedef {object} SavedGame
 * @property {string} id
 * @property {string} key
 * @property {number} touched when it was last seen to change, in milliseconds since 1970
 * @property {number} [version]
 * @property {string[]} [players]
 * @property {GameStatus} [standing]
 */
/** @typedef {{seat?: number, round?: number, yourTurn?: boolean, winners?: string[]}} GameStatus */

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
export const keepKey = (id, key) => save(`game:${id}`, { ...known(id), id, key, touched: Date.now() });

/** @param {string} id */
export function forgetGame(id) {
  for (const kind of ["game", "standing", "lessons"]) save(`${kind}:${id}`, null);
}

/** The latest first. */
export const savedGames = () =>
  /** @type {SavedGame[]} */ (loadAll("game:")).map(withStatus).sort((a, b) => b.touched - a.touched);

/**
 * Notes how one of this device's games stands, for the home page.
 * @param {import("./connection.js").TableView} view
 */
export function saveStatus({ id, seats, yours, position, version }) {
  const kept = known(id);
  if (!kept) return;
  const game = withStatus(kept);
  /** @type {GameStatus} */
  const standing = {
    seat: yours[0],
    round: position?.round,
    yourTurn: position?.to_move.some((seat) => yours.includes(seat)),
    winners: position?.winners.map((seat) => seats[seat].name ?? ""),
  };
  const players = seats.flatMap(({ name }) => name ?? []);
  save(`standing:${id}`, { version, players, standing, touched: version === game.version ? game.touched : Date.now() });
}
