import { get } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { language, t } from "../lib/i18n.js";
import { LADDER, TOP, levelOf } from "./levels.js";

/** These are the built-in bots that are not on the ladder. The menus offer only the first. */
const NAMED = ["random", "easy"];

/** @param {string} bot a built-in one, or one of the server's pool, whose name is not translated */
export function botLabel(bot) {
  if (levelOf(bot)) return t("lobby.bot.level", { number: levelOf(bot) });
  return NAMED.includes(bot) ? t(`lobby.bot.${bot}`) : t("lobby.pool_bot", { name: bot });
}

/**
 * Says whose return link a seat came through, as in "through a link from Luis".
 * @param {string} maker is empty if the link's maker had no seat or is not known
 */
export const throughText = (maker) => (maker ? t("lobby.through", { maker }) : t("lobby.through_unknown"));

/**
 * Names a winner. A game that a stand-in played was not won by its person.
 * @param {{name: string | null, covered?: boolean}} seat
 */
export const winnerName = ({ name, covered }) =>
  covered ? t("told.table.stand_in_of", { name: name ?? "" }) : (name ?? "");

/** @type {(seats: import("../lib/types.js").Seat[], winners: number[]) => string} */
export const outcomeText = (seats, winners) =>
  winners.length
    ? t("table.won", { count: winners.length, names: winners.map((seat) => winnerName(seats[seat])) })
    : t("table.won.nobody");

/** @returns {[bot: string, label: string][]} */
export const ladderOptions = () =>
  LADDER.map((bot, index) => {
    const kind = index === 0 ? "gentlest" : index === TOP - 1 ? "strongest" : "level";
    return [bot, t(`lobby.bot.${kind}`, { number: index + 1 })];
  });

/** @returns {[bot: string, label: string][]} the random bot at once, and the pool's when the server has answered */
export function useOtherBots() {
  /** @type {string[]} */
  const offered = useFetched(() => get("api/server"), []).value?.bots ?? [];
  const pool = offered.filter((bot) => !levelOf(bot) && !NAMED.includes(bot));
  return [NAMED[0], ...pool].map((bot) => [bot, botLabel(bot)]);
}

/**
 * Says a time in the largest unit that fits exactly, such as "30 seconds" or "1 day".
 * @param {number} seconds
 */
export function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => seconds % length === 0) ?? ["second", 1];
  return new Intl.NumberFormat(language.value, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}
