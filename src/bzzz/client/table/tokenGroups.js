import { list, t } from "../lib/i18n.js";

/** @typedef {import("../lib/types.js").Group} Group */
/** @typedef {import("../lib/types.js").Token} Token */

/** @type {Token[]} */
export const COLOURS = ["white", "yellow", "lilac"];
/** @type {Token[]} */
export const TOKENS = [...COLOURS, "honey", "workers", "queen"];

/** @type {(group: Group, token: Token) => number} */
export const count = (group, token) => group[token] ?? 0;

/** @param {Group} group */
export const kinds = (group) => TOKENS.filter((token) => count(group, token) > 0);

/** @param {Group} group */
export const isEmpty = (group) => kinds(group).length === 0;

/** @type {(whole: Group, part: Group) => Group} */
export const minus = (whole, part) =>
  Object.fromEntries(TOKENS.map((token) => [token, count(whole, token) - count(part, token)]));

/** @type {(group: Group, token: Token, change: number) => Group} */
export const changed = (group, token, change) => ({ ...group, [token]: count(group, token) + change });

/** @type {(token: Token, count: number) => string} */
export const tokenWords = (token, count) =>
  token === "queen" && !count ? t("table.tray.no_queen") : t(`token.${token}`, { count });

/** @param {Group} group */
export const groupWords = (group) =>
  list(kinds(group).map((token) => tokenWords(token, count(group, token)))) || t("token.none");
