// The rulesets that this device keeps. Each is stored by itself, so that neither a namesake nor another tab replaces
// it.
import { requestId } from "../lib/api.js";
import { load, loadAll, save } from "../lib/storage.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/** @typedef {{id: string, ruleset: Ruleset, added: number}} Kept */
/** @typedef {Kept & {title: string}} OwnRuleset `title` is its name, with a number if an older one has that name */

/** Release 1 kept one list, with the latest first and no name twice. It is read where it lies. */
const listed = () => load("rulesets", /** @type {Ruleset[]} */ ([]));
/** @param {Ruleset} ruleset */
const listedId = ({ name }) => `listed:${name}`;

/**
 * The latest first.
 * @returns {OwnRuleset[]}
 */
export function ownRulesets() {
  const older = listed().map((ruleset, index) => ({ id: listedId(ruleset), ruleset, added: -index }));
  const all = [...older, .../** @type {Kept[]} */ (loadAll("ruleset:"))].sort((a, b) => a.added - b.added);
  const taken = new Set();
  const titled = all.map((kept) => {
    let title = kept.ruleset.name;
    for (let number = 2; taken.has(title); number++) title = `${kept.ruleset.name} ${number}`;
    taken.add(title);
    return { ...kept, title };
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
    const id = requestId();
    save(`ruleset:${id}`, { id, ruleset, added: Date.now() });
  }
  return /** @type {OwnRuleset} */ (same());
}

/** @param {string} id */
export function forgetRuleset(id) {
  const rest = listed().filter((ruleset) => listedId(ruleset) !== id);
  if (rest.length < listed().length) save("rulesets", rest);
  else save(`ruleset:${id}`, null);
}
