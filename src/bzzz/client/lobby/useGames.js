import { useOtherTabs } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { useEffect, useRef, useState } from "../lib/ui.js";
import { isPlaying, needsYou, openRematch, refreshGame } from "./gameStatus.js";
import { keyChanges, savedGames } from "./savedGames.js";

/** @typedef {import("./savedGames.js").SavedGame} SavedGame */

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
 * @returns {{games: SavedGame[], stale: boolean}} `stale` if the server could not be asked
 */
export function useGames(count) {
  const [{ stale }, setOutcome] = useState({ stale: false });
  const keys = useStore(keyChanges);
  const asking = useRef({ running: false, again: false, count });
  asking.current.count = count;
  useOtherTabs(() => setOutcome((before) => ({ ...before })));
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
  return { games: ranked(), stale };
}
