// A page that has outlived an upgrade reloads itself, at a moment when that loses nothing.
import { newerVersion, reloadAs } from "../boot.js";
import { hasUnstoredWork } from "./storage.js";
import { useLayoutEffect } from "./ui.js";

const CHECK_INTERVAL_MS = 60_000;
/** Someone who has touched the page this recently is probably about to touch it again. */
const QUIET_MS = 2000;
const RETRY_MS = 1000;

let unfinished = 0;
let touchedAt = -Infinity;
let retry = 0;

/**
 * Keeps the page from reloading while something that only it knows of is under way.
 * @param {unknown} underWay
 */
export function useNoReload(underWay) {
  useLayoutEffect(() => {
    if (!underWay) return;
    unfinished++;
    return () => void unfinished--;
  }, [Boolean(underWay)]);
}

const isSafe = () =>
  !unfinished &&
  !hasUnstoredWork() &&
  !document.querySelector("dialog[open]") &&
  performance.now() - touchedAt > QUIET_MS;

/** Asks whether the server has been upgraded. If so, the page reloads now or as soon as that is safe. */
export async function checkForUpgrade() {
  const version = await newerVersion();
  if (!version || (isSafe() && reloadAs(version))) return;
  clearInterval(retry);
  retry = setInterval(() => {
    if (!isSafe()) return;
    clearInterval(retry);
    // It asks again, since a reload while the server is away would leave the browser's own error page.
    checkForUpgrade();
  }, RETRY_MS);
}

/**
 * Reloads an outdated page that cannot go on as it is, without waiting for a quiet moment.
 * @returns {Promise<boolean>} whether it is reloading
 */
export async function reloadIfOutdated() {
  const version = await newerVersion();
  return Boolean(version && !hasUnstoredWork() && reloadAs(version));
}

export function watchForUpgrades() {
  const check = () => void (document.hidden || checkForUpgrade());
  for (const event of ["pointerdown", "keydown", "input", "wheel"])
    addEventListener(event, () => (touchedAt = performance.now()), { capture: true, passive: true });
  for (const event of ["visibilitychange", "online"]) addEventListener(event, check);
  setInterval(check, CHECK_INTERVAL_MS);
}
