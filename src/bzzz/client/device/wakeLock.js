import { useEffect } from "../lib/ui.js";

/**
 * Keeps the screen awake during a live game. Plain http does not allow it, and a battery saver may refuse.
 * @param {import("../lobby/connection.js").TableView | null} view
 */
export function useWakeLock(view) {
  const live = Boolean(view?.position && view.position.step !== "over" && !view.days && !view.paused);
  useEffect(() => {
    if (!live || !("wakeLock" in navigator)) return;
    /** @type {Promise<WakeLockSentinel | null> | null} */
    let held = null;
    const release = () => void held?.then((lock) => lock?.release());
    // The browser takes the lock away whenever the page is hidden.
    const renew = () => {
      release();
      held = document.hidden ? null : navigator.wakeLock.request("screen").catch(() => null);
    };
    renew();
    addEventListener("visibilitychange", renew);
    return () => {
      removeEventListener("visibilitychange", renew);
      release();
    };
  }, [live]);
}
