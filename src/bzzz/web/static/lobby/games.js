// This device's games. Each is stored by itself, so that two tabs never write over each other's keys.
import { load, loadAll, save } from "../lib/storage.js";

/**
 * @typedef {object} KnownGame
 * @property {string} id
 * @property {string} key
 * @property {number} touched when it was last seen to change, in milliseconds since 1970
 * @property {number} [version]
 * @property {string[]} [players]
 * @property {Standing} [standing]
 */
/** @typedef {{seat?: number, round?: number, yourTurn?: boolean, winners?: string[]}} Standing */

/** @param {string} id */
const known = (id) => load(`game:${id}`, /** @type {KnownGame | null} */ (null));

/**
 * How a game stands is stored apart from its key, so that noting it can never put back a key that another tab replaced.
 * @param {KnownGame} game
 * @returns {KnownGame}
 */
const withStanding = (game) => ({ ...game, ...load(`standing:${game.id}`, {}) });

/** @param {string} id */
export const keyFor = (id) => known(id)?.key ?? null;

/** @type {(id: string, key: string) => void} */
export const keepKey = (id, key) => save(`game:${id}`, { ...known(id), id, key, touched: Date.now() });

/** @param {string} id */
export const forgetGame = (id) => ["game", "standing", "lessons"].forEach((kind) => save(`${kind}:${id}`, null));

/** The latest first. */
export const knownGames = () =>
  /** @type {KnownGame[]} */ (loadAll("game:")).map(withStanding).sort((a, b) => b.touched - a.touched);

/**
 * Notes how one of this device's games stands, for the home page.
 * @param {import("./connection.js").TableView} view
 */
export function noteGame({ id, seats, yours, position, version }) {
  const kept = known(id);
  if (!kept) return;
  const game = withStanding(kept);
  /** @type {Standing} */
  const standing = {
    seat: yours[0],
    round: position?.round,
    yourTurn: position?.to_move.some((seat) => yours.includes(seat)),
    winners: position?.winners.map((seat) => seats[seat].name ?? ""),
  };
  const players = seats.flatMap(({ name }) => name ?? []);
  save(`standing:${id}`, { version, players, standing, touched: version === game.version ? game.touched : Date.now() });
}
