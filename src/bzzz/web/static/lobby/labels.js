import { get } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { language, t } from "../lib/i18n.js";
import { LEVELS } from "./newGame.js";

const BUILT_IN = [...LEVELS, "random"];

/** @param {string} bot a built-in one, or one of the server's pool, whose name is not translated */
export const botLabel = (bot) => (BUILT_IN.includes(bot) ? t(`lobby.bot.${bot}`) : t("lobby.pool_bot", { name: bot }));

/** @returns {[bot: string, label: string][]} the built-in bots at once, and the pool's when the server has answered */
export function useBotOptions() {
  const offered = useFetched(() => get("api/server"), []).value?.bots ?? [];
  return [...new Set([...BUILT_IN, ...offered])].map((bot) => [bot, botLabel(bot)]);
}

/**
 * "30 seconds", "2 minutes" or "1 day": the largest unit that fits exactly.
 * @param {number} seconds
 */
export function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => seconds % length === 0) ?? ["second", 1];
  return new Intl.NumberFormat(language.value, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}
