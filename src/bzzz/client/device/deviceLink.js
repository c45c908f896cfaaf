// The private link to all of a device's games: making this device's own, and opening another's.
import { post, requestId } from "../lib/api.js";
import { load, save, saveWithBackup } from "../lib/storage.js";
import { isUnreadable, keepKey, keyFor, peek, savedGames, saveStatus } from "../lobby/savedGames.js";
import { register } from "./registrations.js";
import { inBackground } from "./retry.js";

/** @typedef {{tables: {id: string, key: string}[], url: string, qr: string}} DeviceLink */

/** Makes this device's link, if it has one, lead to every game that it has. */
export const syncDeviceLink = inBackground(async () => {
  const secret = load("device", "");
  if (secret) await register("device", savedGames(), { secret }, secret);
});

/**
 * This device's link, which is made the first time. It is given only once it leads to every game.
 * @returns {Promise<DeviceLink>}
 */
export async function ownLink() {
  const secret = load("device", "") || requestId();
  saveWithBackup("device", secret);
  /** @type {DeviceLink} */
  const link = await post("api/device", { secret });
  // A server that was restored from a backup has forgotten some.
  const covered = new Set(link.tables.map(({ id }) => id));
  for (const { id } of savedGames()) if (!covered.has(id)) save(`device:${id}`, null);
  await syncDeviceLink();
  return link;
}

/**
 * The view that a key gets, if the key is still good for anything there.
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
    const [theirs, own] = await Promise.all([viewIfWorking(id, key), viewIfWorking(id, keyFor(id))]);
    if (!theirs) continue;
    if (!own) keepKey(id, key);
    saveStatus(own ?? theirs);
    count[own && own.yours.join() !== theirs.yours.join() ? "clashes" : "here"]++;
  }
  return count;
}
