// Web Push tells of a game while its page is closed or frozen.
import { ApiError, get, post, randomId } from "../lib/api.js";
import { language } from "../lib/i18n.js";
import { load } from "../lib/storage.js";
import { Store } from "../lib/store.js";
import { isOver, isUnreadable, savedGames } from "../lobby/savedGames.js";
import { register } from "./registrations.js";
import { inBackground, isFinal } from "./retry.js";

/** A server may have lost a subscription, so each visit registers it again. */
const VISIT = randomId();
/** For so long after a game, its rematch or its chat may be pushed to a new subscription. */
const AFTER_A_GAME_MS = 7 * 86_400_000;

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

/** @param {string} id of a game that this device is to hear no more of */
export async function endPush(id) {
  const subscribed = await (await existingWorker())?.pushManager?.getSubscription();
  try {
    if (subscribed) await post(`api/tables/${id}/push/end`, { endpoint: subscribed.toJSON().endpoint });
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
}

/** @param {import("../lobby/savedGames.js").SavedGame} game */
const mayHaveNews = (game) => !isOver(game) || (!game.standing?.alone && Date.now() - game.touched < AFTER_A_GAME_MS);

/** Has every game pushed while notifications are on, and none while they are off. */
export const syncPush = inBackground(async () => {
  if (!notificationsOn()) return (await (await existingWorker())?.pushManager?.getSubscription())?.unsubscribe();
  try {
    const subscribed = (await subscription()).toJSON();
    const route = `push?chat=${!load("chat_muted", false)}`;
    const identity = `${VISIT} ${route} ${subscribed.endpoint} ${subscribed.keys?.auth} ${language.value}`;
    await register("push", savedGames().filter(mayHaveNews), subscribed, identity, route);
    pushRefused.set(false);
  } catch (error) {
    if (isFinal(error) || !(error instanceof ApiError)) pushRefused.set(true);
    throw error;
  }
});
