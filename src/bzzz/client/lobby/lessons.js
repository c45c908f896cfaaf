// A guided table keeps the names of the lessons that it has given, so that the guide can go on after a break.
import { load } from "../lib/storage.js";
import { isOver, savedGames } from "./savedGames.js";

export const LAST = "end";
export const LEFT = "left";

/** @param {string[]} given */
export const isGuiding = (given) => !given.includes(LAST) && !given.includes(LEFT);

/** Returns the latest game in which the guide has more to teach. */
export const guidedGame = () =>
  savedGames().find(
    (game) =>
      isGuiding(load(`lessons:${game.id}`, [LEFT])) &&
      !(isOver(game) || game.standing?.refusal || game.standing?.seatLost),
  );
