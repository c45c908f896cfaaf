// The next question can be on the screen before a double tap has ended. Its second tap must not answer that one.
import { useEffect } from "../lib/ui.js";

const WITHIN = { ms: 350, px: 24 };

/** @type {MouseEvent | null} */
let latest = null;
/** @type {MouseEvent | null} */
let consumed = null;

/** Notes that the tap of this moment has made a move. */
export function consumeTap() {
  consumed = latest;
}

/**
 * Makes a click handler that a double tap presses once, without pressing whatever takes the button's place.
 * @param {() => unknown} act
 */
export const singleTap = (act) => () => {
  consumeTap();
  act();
};

/** @param {MouseEvent} click */
function guard(click) {
  const again =
    consumed &&
    click.timeStamp - consumed.timeStamp < WITHIN.ms &&
    Math.hypot(click.x - consumed.x, click.y - consumed.y) < WITHIN.px;
  // A click made by a key counts no taps.
  if (again && click.detail > 0) click.stopPropagation();
  else [latest, consumed] = [click, null];
}

export function useDoubleTapGuard() {
  useEffect(() => {
    addEventListener("click", guard, true);
    return () => removeEventListener("click", guard, true);
  }, []);
}
