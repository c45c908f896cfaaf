// The server makes bots' moves at once. Here they are played back at a pace that a person can follow.
import { useLayoutEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { framesOf } from "./animation.js";
import { withoutUndone } from "./history.js";

/** @typedef {import("../lib/types.js").Entry} Entry */
/** @typedef {import("../lib/types.js").View} View */
/** @typedef {import("./animation.js").Frame} Frame */

/** Each speed multiplies a frame's length by this much. */
export const PACES = { slow: 1.7, normal: 1, fast: 0.45, instant: 0 };

/** A page that is further behind than this has been asleep, and goes straight to the present. */
const MAX_BACKLOG = 60;
const MAX_LAG_MS = 200;

/**
 * Returns the latest view whose entries have all arrived: the answer to a move can outrun the push that tells it.
 * @type {(view: View, entries: Entry[]) => View}
 */
export function useSyncedView(view, entries) {
  const settled = useRef(view);
  if (!(view.version > (entries.at(-1)?.version ?? Infinity))) settled.current = view;
  return settled.current;
}

/**
 * A game in which no person has moved yet is animated from its start, or from where it left the record that it follows.
 * @param {Entry[]} entries
 */
function firstToAnimate(entries) {
  const start = entries.findLastIndex((entry) => entry.by === "record") + 1;
  const round = entries[start - 1]?.position?.round ?? 1;
  const fresh = entries
    .slice(start)
    .every(({ by, position }) => by !== "person" && (position?.round ?? round) === round);
  return fresh ? start : entries.length;
}

/** @type {(first: Frame | null, second: Frame) => boolean} */
const overlap = (first, second) => Boolean(first?.overlaps) && first?.overlaps?.with === second.overlaps?.with;

/**
 * Returns the milliseconds from the start of a frame to the start of what follows it, at normal speed.
 * @type {(frame: Frame, next: Frame | undefined) => number}
 */
const lengthOf = (frame, next) => (next && overlap(frame, next) && frame.overlaps?.after) || frame.ms;

/**
 * @param {Entry[]} entries
 * @param {{yours: number[], pace: number, stepping: boolean}} options when stepping, only single steps forward are
 *   animated
 */
export function usePlayback(entries, { yours, pace, stepping }) {
  const at = useRef({
    entry: stepping ? entries.length : firstToAnimate(entries),
    frame: 0,
    of: entries.length,
    previous: /** @type {Frame | null} */ (null),
  }).current;
  const [, redraw] = useState({});
  /** @param {number} entry */
  const goTo = (entry) => Object.assign(at, { entry, frame: 0 });

  if (stepping && entries.length !== at.of) goTo(entries.length === at.of + 1 ? at.of : entries.length);
  if (pace === 0 || entries.length - at.entry > MAX_BACKLOG || at.entry > entries.length) goTo(entries.length);
  at.of = entries.length;
  /** @param {number} entry */
  const framesAt = (entry) => framesOf(entries[entry], entries[entry - 1]?.position, yours);
  const pending = () => framesAt(at.entry)[at.frame];
  while (at.entry < entries.length && !pending()) goTo(at.entry + 1);

  const upcoming = () =>
    entries
      .slice(at.entry)
      .flatMap((_, later) => framesAt(at.entry + later))
      .slice(at.frame);

  const frame = useMemo(() => {
    const [first, next] = upcoming();
    if (!first) return null;
    // Points stay on the mats for as long as the moves that overlap go on.
    const gains = [...((overlap(at.previous, first) && at.previous?.gains) || []), ...(first.gains ?? [])];
    return { ...first, gains, length: lengthOf(first, next) };
  }, [entries[at.entry], at.frame]);
  if (!frame) at.previous = null;
  const played = frame ? at.entry + 1 : at.entry;
  return {
    frame,
    previous: at.previous,
    history: useMemo(() => withoutUndone(entries.slice(0, played)), [played, entries[played - 1]]),
    /** Returns the milliseconds that the present frame and those after it take at normal speed. */
    remaining: () => upcoming().reduce((sum, each, index, all) => sum + lengthOf(each, all[index + 1]), 0),
    next() {
      at.previous = frame;
      at.frame++;
      redraw({});
    },
    skip() {
      goTo(entries.length);
      redraw({});
    },
  };
}

/**
 * Moves on when the frame has had its time. What a slow device spent on drawing it counts, for up to half of that.
 * @type {(playback: ReturnType<typeof usePlayback>, pace: number, paused: boolean) => void}
 */
export function useAutoAdvance({ frame, next }, pace, paused) {
  const due = useRef(Infinity);
  useLayoutEffect(() => {
    const now = performance.now();
    const late = Math.max(0, now - due.current);
    due.current = Infinity;
    if (!frame || paused) return;
    const ms = Math.max(frame.length * pace - late, (frame.length * pace) / 2);
    due.current = now + frame.length * pace - Math.min(late, MAX_LAG_MS);
    const timer = setTimeout(next, ms);
    return () => clearTimeout(timer);
  }, [frame, pace, paused]);
}
