// This module holds a ruleset as a form holds it: what was typed, right or wrong. The server validates it.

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
export const split = (typed) => typed.split(/[\s,;]+/).filter(Boolean);

/** @type {(table: Draft, key: string) => Draft} */
const withJoined = (table, key) => (key in table ? { ...table, [key]: joined(table[key]) } : table);

/** @type {(table: Draft) => Draft} */
const withSplitPrizes = (table) => ({ ...table, prizes: split(table.prizes) });

/** @type {(ruleset: Draft) => Draft} */
export function toDraft(ruleset) {
  const flowers = (/** @type {Draft[]} */ listed) => listed.map((flower, row) => ({ ...flower, row }));
  const later = (ruleset.comb.later ?? []).map((/** @type {Draft} */ comb) => withJoined(comb, "prizes"));
  return {
    ...ruleset,
    dice: ruleset.dice.map(joined),
    comb: { ...withJoined(ruleset.comb, "prizes"), later },
    branch: withJoined(withJoined(ruleset.branch, "spaces"), "prizes"),
    flowers: flowers(ruleset.flowers),
    cards: flowers(ruleset.cards),
  };
}

/**
 * Returns a draft with every key that the form edits, since a ruleset may leave some out.
 * Of two fixed flowers that are alike, the second gets the first's row as `twinOf`, and from then on follows it.
 * @type {(draft: Draft, kinds: Kinds) => Draft}
 */
export function completed(draft, kinds) {
  /** @type {Map<string, number>} */
  const single = new Map();
  const paired = (/** @type {Draft} */ flower) => {
    if ("twinOf" in flower) return flower;
    const terms = Object.values(termsOf(flower, kinds)).join(";");
    const twinOf = single.get(terms) ?? null;
    if (!single.delete(terms)) single.set(terms, flower.row);
    return { ...flower, twinOf };
  };
  return {
    share_out: {},
    ...draft,
    comb: { later: [], ...draft.comb },
    branch: { prizes: "", ...draft.branch },
    flowers: draft.flowers.map(paired),
  };
}

/**
 * A draft's flower keeps the keys of every kind that it has been, so that trying another loses nothing.
 * @type {(flower: Draft, kinds: Kinds) => Draft}
 */
const termsOf = (flower, kinds) => ({
  kind: flower.kind,
  ...Object.fromEntries(kinds[flower.kind].map(({ key, initial }) => [key, flower[key] ?? initial])),
});

/** @type {(flower: Draft) => boolean} */
export const isTwin = (flower) => typeof flower.twinOf === "number";

/** @type {(draft: Draft, kinds: Kinds) => Draft} of a `completed` draft */
export function fromDraft(draft, kinds) {
  const flowers = (/** @type {Draft[]} */ listed) =>
    listed.map((each) => ({ id: each.id, ...termsOf(listed.find(({ row }) => row === each.twinOf) ?? each, kinds) }));
  return {
    ...draft,
    bees: Object.fromEntries(Object.entries(draft.bees).filter(([, bees]) => String(bees).trim())),
    dice: draft.dice.map(split),
    comb: { ...withSplitPrizes(draft.comb), later: draft.comb.later.map(withSplitPrizes) },
    branch: { ...withSplitPrizes(draft.branch), spaces: split(draft.branch.spaces) },
    flowers: flowers(draft.flowers),
    cards: flowers(draft.cards),
  };
}

/** @type {(draft: Draft, path: Path) => any} */
export const valueAt = (draft, path) => path.reduce((part, key) => part[key], draft);

/** @type {<T>(list: T[], index: number, item: T) => T[]} */
export const inserted = (list, index, item) => [...list.slice(0, index), item, ...list.slice(index)];

/** @type {(whole: any, path: Path, value: unknown) => any} */
export function withValue(whole, [key, ...rest], value) {
  const copy = Array.isArray(whole) ? [...whole] : { ...whole };
  copy[key] = rest.length ? withValue(whole[key], rest, value) : value;
  return copy;
}

/**
 * Returns a flower for one of the draft's lists, like another, with an id and a row that no other has.
 * @type {(draft: Draft, list: string, stem: string, like: Draft, twinOf?: number | null) => Draft}
 */
export function newFlower(draft, list, stem, like, twinOf = null) {
  const ids = new Set([...draft.flowers, ...draft.cards].map(({ id }) => id));
  let number = twinOf === null ? 1 : 2;
  while (ids.has(`${stem}-${number}`)) number += 1;
  return { ...like, id: `${stem}-${number}`, row: freeRow(draft[list]), twinOf };
}

/** @type {(flowers: Draft[]) => number} */
const freeRow = (flowers) => Math.max(-1, ...flowers.map(({ row }) => row)) + 1;

/**
 * Gives new rows to flowers that return to a list, where others may have taken their old ones.
 * @type {(returning: Draft[], list: Draft[]) => Draft[]}
 */
export function withNewRows(returning, list) {
  const moved = (/** @type {number} */ old) => freeRow(list) + returning.findIndex(({ row }) => row === old);
  return returning.map((each) => ({ ...each, row: moved(each.row), twinOf: isTwin(each) ? moved(each.twinOf) : null }));
}
