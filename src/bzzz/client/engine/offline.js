// The page's side of the site's service worker, `sw.js`, which keeps one whole version for use with no network.
import { build } from "../boot.js";

const ANSWER_MS = 3000;

/** @type {Promise<ServiceWorkerRegistration | undefined> | undefined} */
let registering;

/** Has this version kept. A browser offers no service worker on plain http, nor in some private windows. */
export function keepOffline() {
  registering ??= navigator.serviceWorker?.register("sw.js", { updateViaCache: "none" }).catch(() => undefined);
}

/**
 * Looks for a new version, and returns it once a reload would bring it whole. Otherwise it returns null.
 * @returns {Promise<string | null>}
 */
export async function newerVersion() {
  const registration = await (registering ?? navigator.serviceWorker?.getRegistration());
  await registration?.update().catch(() => {});
  const coming = registration?.installing ?? registration?.waiting;
  while (coming && !["activated", "redundant"].includes(coming.state))
    await new Promise((resolve) => coming.addEventListener("statechange", resolve, { once: true }));
  const { port1, port2 } = new MessageChannel();
  registration?.active?.postMessage("version", [port2]);
  const version = await new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, registration?.active ? ANSWER_MS : 0, null);
  });
  return version === build.version ? null : version;
}
