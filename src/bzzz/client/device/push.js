// Web Push tells of a turn while the page is closed.
import { ApiError, get } from "../lib/api.js";
import { language } from "../lib/i18n.js";
import { load } from "../lib/storage.js";
import { Store } from "../lib/store.js";
import { isOver, savedGames } from "../lobby/savedGames.js";
import { register } from "./registrations.js";
import { inBackground, isFinal } from "./retry.js";

/** Plain http allows no notifications, and neither does a browser's tab on an iPhone. */
export const canNotify = isSecureContext && "Notification" in window && "serviceWorker" in navigator;

export const notificationsOn = () => canNotify && Notification.permission === "granted" && load("notify", false);

/** This store says whether the browser or the server has refused to push, so that only an open page can notify. */
export const pushRefused = new Store(false);

export async function startWorker() {
  await navigator.serviceWorker.register("service-worker.js");
  const registration = /** @type {ServiceWorkerRegistration} */ (await existingWorker());
  // `ready` could give the worker of another server, higher up on this host.
  const starting = registration.installing ?? registration.waiting;
  if (starting && !registration.active) {
    await new Promise((done) => starting.addEventListener("statechange", () => registration.active && done(null)));
  }
  return registration;
}

/** Returns our worker, if it was ever started. A browser that blocks storage refuses even to say. */
export async function existingWorker() {
  const found = canNotify ? await navigator.serviceWorker.getRegistration(document.baseURI).catch(() => null) : null;
  return found?.scope === document.baseURI ? found : null;
}

/** Returns the browser's subscription, made anew if it was for another key than the server now signs with. */
async function subscription() {
  const [{ pushManager }, { key }] = await Promise.all([startWorker(), get("api/push")]);
  const wanted = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const existing = await pushManager.getSubscription();
  if (existing && new Uint8Array(existing.options.applicationServerKey ?? []).join() === wanted.join()) return existing;
  await existing?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: wanted });
}

/** Has every unfinished game pushed while notifications are on, and none while they are off. */
export const syncPush = inBackground(async () => {
  if (!notificationsOn()) return (await (await existingWorker())?.pushManager?.getSubscription())?.unsubscribe();
  try {
    const subscribed = (await subscription()).toJSON();
    const games = savedGames().filter((game) => !isOver(game));
    await register("push", games, subscribed, `${subscribed.endpoint} ${subscribed.keys?.auth} ${language.value}`);
    pushRefused.set(false);
  } catch (error) {
    if (isFinal(error) || !(error instanceof ApiError)) pushRefused.set(true);
    throw error;
  }
});
