// These functions begin a game, for the home page and the workshop.
import { build } from "../boot.js";
import { t } from "../lib/i18n.js";
import { navigate } from "../lib/router.js";
import { load } from "../lib/storage.js";
import { guidedGame } from "./lessons.js";
import { GENTLE_BOT, chosenBot } from "./levels.js";
import { createTable } from "./seatRequests.js";
import { keepRuleset } from "./savedRulesets.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/**
 * This is a ruleset on offer: a bundled one, or one that this device keeps `whole`.
 * @typedef {{name: string, players: number[], whole?: Ruleset, id?: string}} Offer
 */

export const DEFAULT_RULESET = "standard";
export const DEFAULT_PLAYERS = 4;

export const ownName = () => load("name", "").trim() || t("lobby.default_name");

/**
 * Returns the number of players that a ruleset allows which is nearest to the one wanted.
 * @type {(offer: Offer, wanted: number) => number}
 */
export const nearestCount = ({ players }, wanted) =>
  players.reduce((best, count) => (Math.abs(count - wanted) < Math.abs(best - wanted) ? count : best));

/** @type {(whole: Ruleset) => Offer} */
export const offerOf = (whole) => ({ name: whole.name, players: Object.keys(whole.bees).map(Number), whole });

/** @type {(own: import("./savedRulesets.js").OwnRuleset) => Offer} */
export const ownOffer = ({ id, title, ruleset }) => ({ ...offerOf(ruleset), name: title, id });

/** @type {Offer[]} */
export const BUNDLED = build.rulesets;

/**
 * Seats this device's player with bots, and goes to the table. Someone who is learning goes on where they were.
 * @param {{ruleset?: Ruleset, players?: number, learn?: boolean}} [options]
 */
export async function startTable({ ruleset, players = DEFAULT_PLAYERS, learn = false } = {}) {
  const begun = learn && guidedGame();
  if (begun) return navigate(`t/${begun.id}`);
  const [offer] = ruleset ? [offerOf(ruleset)] : BUNDLED.filter(({ name }) => name === DEFAULT_RULESET);
  const count = learn ? Math.min(...offer.players) : nearestCount(offer, players);
  const bot = learn ? GENTLE_BOT : chosenBot();
  const seats = [{ name: ownName() }, ...Array(count - 1).fill({ bot })];
  const id = await createTable({ seats, ruleset: ruleset ?? offer.name });
  navigate(learn ? `t/${id}?learn` : `t/${id}`);
}

/**
 * Goes to the choice of seats, with this ruleset chosen.
 * @param {Ruleset} ruleset
 */
export function setUpWith(ruleset) {
  navigate(`./?${new URLSearchParams({ setup: "own", ruleset: keepRuleset(ruleset).id })}`);
}
