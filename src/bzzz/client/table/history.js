// These functions read the entries that have been played back so far.
import { minus } from "./tokenGroups.js";

/** @typedef {import("../lib/types.js").Entry} Entry */
/** @typedef {import("../lib/types.js").Group} Group */
/** @typedef {import("../lib/types.js").Source} Source */

/** @type {Source[]} */
export const SOURCES = ["honey", "fixed", "seasonal", "comb", "branch"];

/** @param {Entry | undefined} entry */
export const isUndo = (entry) => entry?.events[0]?.event === "undone";

/** @param {import("../lib/types.js").GameEvent} event */
export const seatOf = (event) => (event.event === "moved" ? event.move.seat : "seat" in event ? event.seat : undefined);

/**
 * Returns the entries that have not been taken back.
 * @param {Entry[]} entries
 */
export function withoutUndone(entries) {
  /** @type {Entry[]} */
  const kept = [];
  for (const entry of entries) {
    while (isUndo(entry) && kept.length && kept[kept.length - 1].index > entry.index) kept.pop();
    kept.push(entry);
  }
  return kept;
}

/**
 * Returns who made the latest proposal, and then each answer to it, with what a trim removed.
 * @param {Entry[]} history
 * @returns {{seat: number, did: string, removed?: Group}[]}
 */
export function answers(history) {
  const start = history.findLastIndex(
    ({ events: [first] }) => first?.event === "moved" && first.move.move === "propose",
  );
  /** @type {Group} */
  let proposal = {};
  return history.slice(start).flatMap(({ events: [first] }) => {
    if (first?.event !== "moved" || first.move.move === "roll") return [];
    const { move } = first;
    const removed = move.move === "trim" ? minus(proposal, move.group) : undefined;
    if ("group" in move) proposal = move.group;
    return [{ seat: move.seat, did: move.move, removed }];
  });
}

/**
 * Returns the seats in the latest proposal, cut or work, in turn order.
 * @param {Entry[]} history
 */
export const turnOrder = (history) => history.findLast((entry) => entry.order)?.order ?? [];

/**
 * Returns the seats that have yet to answer the latest proposal.
 * @param {Entry[]} history
 */
export const stillToAnswer = (history) =>
  history.findLast(({ events: [first] }) => first?.event === "moved")?.to_answer ?? [];

/**
 * Returns, by seat, where each has last sent a bee in this round's work.
 * @param {Entry[]} history
 */
export function lastPlaced(history) {
  const work = history.slice(history.findLastIndex((entry) => entry.order));
  return new Map(
    work.flatMap(({ events: [first] }) =>
      first?.event === "moved" && first.move.move === "place" ? [[first.move.seat, first.move.to]] : [],
    ),
  );
}

/** @param {Entry[]} history */
export function lastFistsOpened(history) {
  for (let index = history.length - 1; index >= 0; index--) {
    for (const event of history[index].events) if (event.event === "fists_opened") return event;
  }
  return null;
}

/**
 * Returns each seat's points from each source, and its score at the start and after each round.
 * @param {Entry[]} history
 * @param {number} players
 */
export function tally(history, players) {
  const seats = Array.from({ length: players }, () => ({
    sources: { honey: 0, fixed: 0, seasonal: 0, comb: 0, branch: 0 },
    scores: [0, 0],
  }));
  for (const event of history.flatMap((entry) => entry.events)) {
    if (event.event === "round_began" && event.round > 1) {
      for (const { scores } of seats) scores.push(scores[scores.length - 1]);
    } else if (event.event === "scored") {
      const { sources, scores } = seats[event.seat];
      sources[event.source] += event.points;
      scores[scores.length - 1] += event.points;
    }
  }
  return seats;
}
