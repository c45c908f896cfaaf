// Each of this device's rulesets is stored by itself, so that neither a namesake nor another tab replaces it.
import { randomId } from "../lib/api.js";
import { forget, isStored, loadAll, save } from "../lib/storage.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/** @typedef {{id: string, ruleset: Ruleset, added: number}} Kept */
/** @typedef {Kept & {title: string, stored: boolean}} OwnRuleset the title is numbered if an older one has that name */

/**
 * Returns the rulesets, the latest first.
 * @returns {OwnRuleset[]}
 */
export function ownRulesets() {
  const all = /** @type {Kept[]} */ (loadAll("ruleset:")).sort((a, b) => a.added - b.added);
  const taken = new Set();
  const titled = all.map((kept) => {
    let title = kept.ruleset.name;
    for (let number = 2; taken.has(title); number++) title = `${kept.ruleset.name} ${number}`;
    taken.add(title);
    return { ...kept, title, stored: isStored(`ruleset:${kept.id}`) };
  });
  return titled.reverse();
}

/**
 * Keeps a ruleset, unless the very same one is kept already.
 * @param {Ruleset} ruleset
 * @returns {OwnRuleset}
 */
export function keepRuleset(ruleset) {
  const text = JSON.stringify(ruleset);
  const same = () => ownRulesets().find((own) => JSON.stringify(own.ruleset) === text);
  if (!same()) {
    const id = randomId();
    save(`ruleset:${id}`, { id, ruleset, added: Date.now() });
  }
  return /** @type {OwnRuleset} */ (same());
}

/** @param {string} id */
export const forgetRuleset = (id) => forget(`ruleset:${id}`);
