// This module holds the ladder of bots, and the level that this device has chosen. Levels count from 1.
import { build } from "../boot.js";
import { load, useStored } from "../lib/storage.js";

export const LADDER = build.ladder;
export const TOP = LADDER.length;
const GENTLE = 2;

/** @param {number} level */
export const botAt = (level) => LADDER[Math.min(level, TOP) - 1];
export const GENTLE_BOT = botAt(GENTLE);

/**
 * @param {string} bot
 * @returns {number} 0 for a bot that is not on the ladder
 */
export function levelOf(bot) {
  const name = Object.entries(build.aliases).find(([alias]) => alias === bot.split(":")[0])?.[1] ?? bot;
  return LADDER.indexOf(name) + 1 || Number(/^level:(\d+)$/.exec(name)?.[1] ?? 0);
}

/** @param {string} stored */
const storedLevel = (stored) => Math.min(TOP, levelOf(stored) || GENTLE);

export const chosenBot = () => botAt(storedLevel(load("level", "")));

/** @returns {[level: number, choose: (level: number) => void]} */
export function useLevel() {
  const [stored, store] = useStored("level", "");
  return [storedLevel(stored), (level) => store(botAt(level))];
}
