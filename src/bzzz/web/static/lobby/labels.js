import { language, t } from "../lib/i18n.js";
import { LEVELS } from "./newGame.js";

/** @returns {[level: string, label: string][]} */
export const botOptions = () => [...LEVELS, "random"].map((level) => [level, t(`lobby.bot.${level}`)]);

/**
 * "30 seconds", "2 minutes" or "1 day": the largest unit that fits exactly.
 * @param {number} seconds
 */
export function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => seconds % length === 0) ?? ["second", 1];
  return new Intl.NumberFormat(language.value, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}
