// This module says how this device's games stand, for the home page's list.
import { forgetForGood } from "../device/recovery.js";
import { ApiError, request } from "../lib/api.js";
import { t } from "../lib/i18n.js";
import { load, save } from "../lib/storage.js";
import { isOver, isUnreadable, keyFor, peek, saveRefusal, saveStatus } from "./savedGames.js";

/** @typedef {import("./savedGames.js").SavedGame} SavedGame */

/** @param {string} id of a finished game */
const rematchOf = (id) => load(`rematch:${id}`, /** @type {"waiting" | "begun" | "closed" | null} */ (null));

/**
 * Says how the rematch stands that this device could join from a finished game, if there is one.
 * @param {SavedGame} game
 * @returns {"waiting" | "begun" | null}
 */
export function openRematch({ id, standing = {} }) {
  if (!standing.rematch || standing.seatLost || standing.refusal || keyFor(standing.rematch)) return null;
  const state = rematchOf(id);
  return state === "closed" ? null : state;
}

/** @param {SavedGame} game */
export const isPlaying = (game) => !isOver(game) && !game.standing?.seatLost && !game.standing?.refusal;

/** @param {SavedGame} game */
export const needsYou = (game) => isPlaying(game) && Boolean(game.standing?.yourTurn || game.standing?.invited);

/** @param {SavedGame} game */
export function statusText({ standing }) {
  if (!standing) return t("app.loading");
  const { round, winners, toMove, refusal } = standing;
  if (refusal) return t(refusal === "no_table" ? "lobby.games.gone" : "lobby.cannot_open");
  if (winners?.length) return t("lobby.games.won", { count: winners.length, winners });
  if (standing.seatLost) return t(round ? "lobby.games.seat_moved" : "lobby.games.seat_gone");
  if (standing.invited) return t("lobby.games.rematch_waiting");
  if (!round) return t("lobby.games.not_started");
  if (standing.yourTurn) return t("lobby.games.your_turn", { round });
  if (standing.standIn) return t("lobby.games.stand_in", { round });
  return toMove?.length ? t("lobby.games.their_turn", { round, names: toMove }) : t("lobby.games.round", { round });
}

/**
 * Asks the server how a game stands, and its rematch too.
 * @param {SavedGame} game
 */
export async function refreshGame(game) {
  const { id, key } = game;
  try {
    const view = await peek(id, key);
    if (keyFor(id) !== key) return;
    saveStatus(view);
    if (view.rematch && !keyFor(view.rematch) && rematchOf(id) !== "closed")
      save(`rematch:${id}`, await rematchState(view.rematch));
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    saveRefusal(game, /** @type {ApiError} */ (error).code);
  }
}

/** @param {string} id */
async function rematchState(id) {
  try {
    const { position } = await peek(id, null);
    if (!position) return "waiting";
    return position.step === "over" ? "closed" : "begun";
  } catch (error) {
    // It has been pruned, or is only now being opened.
    if (isUnreadable(error)) return null;
    throw error;
  }
}

/**
 * Gives up this device's seats, and forgets the game only when the server has let them go.
 * @param {SavedGame} game
 */
export async function giveUp(game) {
  const { id, key } = game;
  try {
    const seats = isOver(game) || game.standing?.refusal === "table_damaged" ? [] : (await peek(id, key)).yours;
    for (const seat of seats) await request("DELETE", `api/tables/${id}/seats/${seat}`, undefined, { key });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "no_table")) throw error;
  }
  await forgetForGood(id);
}
