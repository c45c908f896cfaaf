// This module says how this device's games stand, for the home page's list.
import { endPush } from "../device/push.js";
import { forgetForGood } from "../device/recovery.js";
import { ApiError, request } from "../lib/api.js";
import { list, t } from "../lib/i18n.js";
import { load, save, useOtherTabs } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { useEffect, useRef, useState } from "../lib/ui.js";
import { botLabel, winnerName } from "./labels.js";
import { levelOf } from "./levels.js";
import { seatsKept } from "./rematch.js";
import { rulesetTitle } from "./RulesetPicker.js";
import { isOver, isUnreadable, keyFor, peek, saveRefusal, saveStatus, keyChanges, savedGames } from "./savedGames.js";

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
export const needsYou = (game) =>
  isPlaying(game) && Boolean(game.standing?.yourTurn || game.standing?.invited || game.standing?.vote === "mine");

/**
 * Says a game's ruleset, and the level of its bots.
 * @param {SavedGame} game
 */
export function termsText({ standing: { ruleset, bots = [] } = {} }) {
  const levels = [...new Set(bots.map(levelOf).filter(Boolean))].sort((a, b) => a - b);
  const others = new Set(bots.filter((bot) => !levelOf(bot)).map(botLabel));
  const level = levels.length > 0 && t("lobby.games.level", { count: levels.length, levels: list(levels.map(String)) });
  return [ruleset && rulesetTitle(ruleset), level, ...others].filter(Boolean).join(" · ");
}

/** @param {SavedGame} game */
export function statusText({ standing }) {
  if (!standing) return t("app.loading");
  const { round, winners, toMove, refusal } = standing;
  if (refusal) return t(refusal === "no_table" ? "lobby.games.gone" : "lobby.cannot_open");
  if (standing.ended) return t("lobby.games.ended", { round: round ?? 1 });
  if (winners?.length) {
    const names = winners.map((name, place) => winnerName({ name, covered: standing.covered?.includes(place) }));
    return t("lobby.games.won", { count: names.length, winners: names });
  }
  if (standing.seatLost) return t(round && !standing.freed ? "lobby.games.seat_moved" : "lobby.games.seat_gone");
  if (standing.invited) return t("lobby.games.rematch_waiting");
  if (!round) return t(standing.standIn ? "lobby.games.declined" : "lobby.games.not_started");
  if (standing.vote) return t(`lobby.games.vote_${standing.vote}`, { round });
  if (standing.paused) return t("lobby.games.paused", { round });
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
      save(`rematch:${id}`, await rematchState(view.rematch, view.yours));
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    saveRefusal(game, /** @type {ApiError} */ (error).code);
  }
}

/**
 * @param {string} id
 * @param {number[]} yours at the table before
 */
async function rematchState(id, yours) {
  try {
    const next = await peek(id, null);
    const declined = seatsKept(next, yours).every((seat) => next.seats[seat].left);
    if (declined || next.position?.step === "over") return "closed";
    return next.position ? "begun" : "waiting";
  } catch (error) {
    // It has been pruned, or is only now being opened.
    if (isUnreadable(error)) return null;
    throw error;
  }
}

/**
 * Removes a game from this device alone, with its notifications.
 * @param {SavedGame} game
 */
export async function removeGame({ id }) {
  await endPush(id);
  await forgetForGood(id);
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
  await removeGame(game);
}

const REFRESH_MS = 10_000;
const RESUME_EVENTS = ["visibilitychange", "pageshow", "online"];
/** Of the games below those shown, so many are followed, since a turn or a rematch would bring one to the top. */
const MOST_FOLLOWED = 20;
const AT_ONCE = 4;

/** @param {SavedGame} game */
const rank = (game) => (needsYou(game) || openRematch(game) ? 0 : isPlaying(game) ? 1 : 2);

const ranked = () => savedGames().sort((a, b) => rank(a) - rank(b));

/** @param {number} count */
async function refresh(count) {
  const games = ranked();
  const followed = games.slice(count).filter(({ standing }) => !standing?.alone && !standing?.refusal);
  const waiting = [...games.slice(0, count), ...followed.slice(0, MOST_FOLLOWED)];
  const askInTurn = async () => {
    for (let game = waiting.shift(); game; game = waiting.shift()) await refreshGame(game);
  };
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, askInTurn));
  return outcomes.every(({ status }) => status === "fulfilled");
}

/**
 * Returns this device's games, those that wait for it first, kept fresh while the page is in view.
 * @param {number} count how many are shown
 * @returns {{games: SavedGame[], stale: boolean, update: () => void}} `stale` if the server could not be asked
 */
export function useGames(count) {
  const [{ stale }, setOutcome] = useState({ stale: false });
  const keys = useStore(keyChanges);
  const asking = useRef({ running: false, again: false, count });
  asking.current.count = count;
  const redraw = () => setOutcome((before) => ({ ...before }));
  useOtherTabs(redraw);
  useEffect(() => {
    const state = asking.current;
    const update = async () => {
      state.again = !document.hidden;
      if (state.running) return;
      state.running = true;
      while (state.again) {
        state.again = false;
        setOutcome({ stale: !(await refresh(state.count)) });
      }
      state.running = false;
    };
    update();
    const timer = setInterval(update, REFRESH_MS);
    for (const event of RESUME_EVENTS) addEventListener(event, update);
    return () => {
      state.again = false;
      clearInterval(timer);
      for (const event of RESUME_EVENTS) removeEventListener(event, update);
    };
  }, [count, keys]);
  return { games: ranked(), stale, update: redraw };
}
