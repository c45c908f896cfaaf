// The ladder of bots, and the level that this device has chosen. Levels count from 1.
import { load, useStored } from "../lib/storage.js";

/**
 * From the server: the bots' names, weakest first.
 * @type {string[]}
 */
export const LADDER = JSON.parse(document.getElementById("ladder")?.textContent ?? "[]");
export const TOP = LADDER.length;
const GENTLE = 2;
/** What release 1 stored, but for "hard", which is on the ladder. */
const FORMER = new Map(Object.entries({ easy: GENTLE, medium: TOP - 3 }));

/** @param {number} level */
export const botAt = (level) => LADDER[Math.min(level, TOP) - 1];
export const GENTLE_BOT = botAt(GENTLE);

/**
 * @param {string} bot
 * @returns {number} 0 for a bot that is not on the ladder
 */
export const levelOf = (bot) => LADDER.indexOf(bot) + 1 || Number(/^level:(\d+)$/.exec(bot)?.[1] ?? 0);

/** @param {string} stored */
const storedLevel = (stored) => Math.min(TOP, levelOf(stored) || (FORMER.get(stored) ?? GENTLE));

export const chosenBot = () => botAt(storedLevel(load("level", "")));

/** @returns {[level: number, choose: (level: number) => void]} */
export function useLevel() {
  const [stored, store] = useStored("level", "");
  return [storedLevel(stored), (level) => store(botAt(level))];
}
