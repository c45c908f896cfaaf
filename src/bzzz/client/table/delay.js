// At a timed table, nobody's clock runs while their screen is still showing the others' moves.
import { now } from "../lib/time.js";
import { useLayoutEffect, useMemo, useRef, useState } from "../lib/ui.js";

/** Playback goes on for this many seconds in the hope of an answer. */
const ANSWER_WAIT = 2;

/**
 * Asks the server to start this device's clock when playback ends, and ends playback when the clock starts.
 * @param {import("../lib/types.js").View} view
 * @param {ReturnType<typeof import("./playback.js").usePlayback>} playback
 * @param {number} pace the one that the player chose
 * @param {import("../lib/types.js").Actions["delay"]} delay
 * @returns {number} the pace for the present frame, which is quicker if what is left would not fit
 */
export function useDelayedClock(view, playback, pace, delay) {
  const options = view.guide?.[0];
  const deadline = options && !options.unasked && view.seats[options.seat].deadline;
  const starts = playback.frame && deadline && view.clock ? deadline - view.clock : null;
  const latest = useRef({ playback, asked: -1, askedAt: 0 }).current;
  latest.playback = playback;
  const [answered, setAnswered] = useState(-1);
  const hoping = answered !== view.prompt;

  useLayoutEffect(() => {
    if (starts === null) return;
    const skip = () => latest.playback.skip();
    if (latest.asked !== view.prompt) {
      const seconds = (playback.remaining() * pace) / 1000;
      // Being away earns no time.
      if (!delay || document.hidden || starts + seconds <= now()) return skip();
      Object.assign(latest, { asked: view.prompt, askedAt: now() });
      const settle = () => setAnswered((prompt) => Math.max(prompt, view.prompt));
      delay(seconds).then(settle, settle);
    }
    const ends = hoping ? Math.max(starts, latest.askedAt + ANSWER_WAIT) : starts;
    const timer = setTimeout(skip, (ends - now()) * 1000);
    addEventListener("visibilitychange", skip);
    return () => {
      clearTimeout(timer);
      removeEventListener("visibilitychange", skip);
    };
  }, [starts, view.prompt, hoping]);

  return useMemo(
    () =>
      starts === null || hoping ? pace : Math.min(pace, (Math.max(0, starts - now()) * 1000) / playback.remaining()),
    [playback.frame, pace],
  );
}
