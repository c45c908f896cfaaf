// All times here are in seconds since 1970, by this device's clock.
import { t } from "./i18n.js";
import { useEffect, useState } from "./ui.js";

export const now = () => Date.now() / 1000;

/**
 * Keeps what `read` makes of the time fresh. It goes by the calendar, since timers stop while a device sleeps.
 * @template {string | number | boolean} T
 * @param {(now: number) => T} read
 * @param {unknown[]} inputs
 */
function useByTheClock(read, inputs) {
  const [, setShown] = useState(read(now()));
  useEffect(() => {
    const timer = setInterval(() => setShown(read(now())), 250);
    return () => clearInterval(timer);
  }, inputs);
  return read(now());
}

/**
 * Says for each time whether it has come.
 * @param {(number | null | undefined)[]} times
 */
export function usePassed(times) {
  /** @param {number} at */
  const passed = (at) => times.map((time) => time != null && at >= time);
  useByTheClock((at) => passed(at).join(), [times.join()]);
  return passed(now());
}

/** @param {number} time */
export const useSecondsUntil = (time) => useByTheClock((at) => Math.max(0, Math.ceil(time - at)), [time]);

/**
 * Writes the time left, as in "1:05" or "3 h".
 * @param {number} seconds
 */
export function timeLeft(seconds) {
  const minutes = Math.floor(seconds / 60);
  return minutes >= 100
    ? t("table.clock.hours", { hours: Math.round(minutes / 60) })
    : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
