// This module makes and ends the private link to all of this device's games, and opens another device's.
import { post, randomId } from "../lib/api.js";
import { forget, load, save } from "../lib/storage.js";
import { isUnreadable, keepKey, keyFor, peek, savedGames, saveStatus } from "../lobby/savedGames.js";
import { recoverSeats, syncRecovery } from "./recovery.js";
import { register } from "./registrations.js";
import { inBackground } from "./retry.js";

/** @typedef {{tables: {id: string, key: string}[], url: string, qr: string}} DeviceLink */
/** @typedef {"here" | "clashes" | "gone"} Outcome */

/** By key, this is how far a link has been opened, so that it goes on from there after a failure. */
const tried = /** @type {Map<string, Outcome>} */ (new Map());

/** Makes this device's link, if it has one, lead to every game that it has. */
export const syncDeviceLink = inBackground(async () => {
  const secret = load("device", "");
  if (secret) await register("device", savedGames(), { secret }, secret);
});

/**
 * Returns this device's link, which is made the first time. It is given only once it leads to every game.
 * @returns {Promise<DeviceLink>}
 */
export async function ownLink() {
  await recoverSeats();
  const secret = load("device", "") || randomId();
  save("device", secret);
  syncRecovery();
  /** @type {DeviceLink} */
  const link = await post("api/device", { secret, qr: true });
  // A server that was restored from a backup has forgotten some.
  const covered = new Set(link.tables.map(({ id }) => id));
  for (const { id } of savedGames()) if (!covered.has(id)) forget(`device:${id}`);
  await syncDeviceLink();
  return link;
}

/** Ends this device's link, and every key that other devices got from it. The next link is a new one. */
export async function endOwnLink() {
  await post("api/device/end", { secret: load("device", "") });
  forget("device");
  await syncRecovery();
}

/**
 * Returns the view that a key gets, if the key is still good for anything there.
 * @param {string} id
 * @param {string | null} key
 */
async function viewIfWorking(id, key) {
  if (!key) return null;
  try {
    const view = await peek(id, key);
    return view.yours.length || view.can_reclaim.length || view.host ? view : null;
  } catch (error) {
    if (isUnreadable(error)) return null;
    throw error;
  }
}

/**
 * Copies the keys of another device's link. Its secret never becomes this device's, or whoever sent the link would get
 * this device's games too.
 * @param {string} secret
 * @returns {Promise<{here: number, clashes: number}>} how many of its games this device now has, and at how many it
 *   keeps another seat instead
 */
export async function openDeviceLink(secret) {
  /** @type {DeviceLink} */
  const { tables } = await post("api/device", { secret });
  const count = { here: 0, clashes: 0 };
  for (const { id, key } of tables) {
    const outcome = keyFor(id) === key ? "here" : (tried.get(key) ?? (await openGame(id, key)));
    tried.set(key, outcome);
    if (outcome !== "gone") count[outcome]++;
  }
  tried.clear();
  return count;
}

/** @type {(id: string, key: string) => Promise<Outcome>} */
async function openGame(id, key) {
  const [theirs, own] = await Promise.all([viewIfWorking(id, key), viewIfWorking(id, keyFor(id))]);
  if (!theirs) return "gone";
  if (!own) keepKey(id, key);
  saveStatus(own ?? theirs);
  return own && own.yours.join() !== theirs.yours.join() ? "clashes" : "here";
}
