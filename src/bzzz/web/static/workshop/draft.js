// A ruleset as a form holds it: what was typed, right or wrong. The server validates it.

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/** @typedef {(string | number)[]} Path */
/** @typedef {Record<string, any>} Draft */
/** @typedef {{key: string, type: string, initial: unknown}} FlowerKey */
/** @typedef {Record<string, FlowerKey[]>} Kinds the keys of each kind of flower, besides `id` and `kind` */

export const COLOURS = ["white", "yellow", "lilac"];
export const PLAYER_COUNTS = ["2", "3", "4", "5"];

/** @type {(numbers: number[]) => string} */
const joined = (numbers) => numbers.join(", ");

/** @type {(typed: string) => string[]} */
const split = (typed) => typed.split(/[\s,;]+/).filter(Boolean);

/** @type {(ruleset: Draft) => Draft} */
export function toDraft(ruleset) {
  const flowers = (/** @type {Draft[]} */ listed) => listed.map((flower, row) => ({ ...flower, row }));
  return {
    ...ruleset,
    dice: ruleset.dice.map(joined),
    comb: { ...ruleset.comb, prizes: joined(ruleset.comb.prizes) },
    branch: { spaces: joined(ruleset.branch.spaces) },
    flowers: flowers(ruleset.flowers),
    cards: flowers(ruleset.cards),
  };
}

/**
 * A draft's flower keeps the keys of every kind that it has been, so that trying another loses nothing.
 * @type {(draft: Draft, kinds: Kinds) => Draft}
 */
export function fromDraft(draft, kinds) {
  const flower = (/** @type {Draft} */ each) => ({
    id: each.id,
    kind: each.kind,
    ...Object.fromEntries(kinds[each.kind].map(({ key, initial }) => [key, each[key] ?? initial])),
  });
  return {
    ...draft,
    bees: Object.fromEntries(Object.entries(draft.bees).filter(([, bees]) => String(bees).trim())),
    dice: draft.dice.map(split),
    comb: { ...draft.comb, prizes: split(draft.comb.prizes) },
    branch: { spaces: split(draft.branch.spaces) },
    flowers: draft.flowers.map(flower),
    cards: draft.cards.map(flower),
  };
}

/** @type {(draft: Draft, path: Path) => any} */
export const valueAt = (draft, path) => path.reduce((part, key) => part[key], draft);

/** @type {(whole: any, path: Path, value: unknown) => any} */
export function withValue(whole, [key, ...rest], value) {
  const copy = Array.isArray(whole) ? [...whole] : { ...whole };
  copy[key] = rest.length ? withValue(whole[key], rest, value) : value;
  return copy;
}

/**
 * A flower for one of the draft's lists, like another, with an id and a row that no other has.
 * @type {(draft: Draft, list: string, stem: string, like: Draft) => Draft}
 */
export function newFlower(draft, list, stem, like) {
  const ids = new Set([...draft.flowers, ...draft.cards].map(({ id }) => id));
  let number = 1;
  while (ids.has(`${stem}-${number}`)) number += 1;
  const row = Math.max(-1, ...draft[list].map((/** @type {Draft} */ flower) => flower.row)) + 1;
  return { ...like, id: `${stem}-${number}`, row };
}
