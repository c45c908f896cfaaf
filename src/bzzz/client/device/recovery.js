// Safari clears what scripts have stored after a week, but it spares a cookie that the server has set.
// So each device has a secret that leads to all its seats and is never shown, and the server keeps it in a cookie.
import { get, post, randomId, request, transport } from "../lib/api.js";
import { forget, load, save } from "../lib/storage.js";
import { Store } from "../lib/store.js";
import {
  forgetGame,
  isUnreadable,
  keepKey,
  keyFor,
  peek,
  savedGames,
  saveStatus,
  unstoredGames,
} from "../lobby/savedGames.js";
import { noteRegistered, register } from "./registrations.js";
import { inBackground } from "./retry.js";

/** This store says whether some seats are in neither the browser's storage nor its cookie. */
export const seatsAtRisk = new Store(false);

let secret = "";
let inCookie = "";

/** Finds this device's secret. If only the cookie has it, the seats and the private link come back with it. */
export async function recoverSeats() {
  if (transport.tables) return recoverFromDatabase(transport.tables);
  secret = load("recovery", secret);
  if (secret) return;
  const { device, link } = await get("api/device/cookie", { seconds: 5 });
  if (!device) return;
  /** @type {import("./deviceLink.js").DeviceLink} */
  const { tables } = await post("api/device", { secret: device });
  const lost = tables.filter(({ id }) => !keyFor(id));
  for (const game of lost) {
    keepKey(game.id, game.key);
    noteRegistered("recovery", game, device);
  }
  if (link && !load("device", "")) save("device", link);
  secret = device;
  recoverResults(lost);
}

/**
 * The site has no cookie, but it stores each key with its table too.
 * @param {NonNullable<typeof transport.tables>} tables
 */
async function recoverFromDatabase(tables) {
  const lost = await tables.read((await tables.ids()).filter((id) => !keyFor(id)));
  for (const { id, key } of lost) keepKey(id, key);
  recoverResults(lost);
}

/** @param {{id: string, key: string}[]} games */
async function recoverResults(games) {
  for (const { id, key } of games) await peek(id, key).then(saveStatus, console.warn);
}

/** Makes the cookie lead to every game of this device, and renews it once a visit. */
export const syncRecovery = inBackground(async () => {
  await recoverSeats();
  const link = load("device", "") || null;
  if (!secret && !link && !savedGames().length) return;
  secret ||= load("recovery", randomId());
  // Without the secret, the next page turns to the cookie for the keys that found no room.
  if (unstoredGames().length) forget("recovery");
  else save("recovery", secret);
  if (inCookie !== `${secret} ${link}`) await request("PUT", "api/device/cookie", { device: secret, link });
  inCookie = `${secret} ${link}`;
  await register("recovery", savedGames(), { secret }, secret);
  seatsAtRisk.set(unstoredGames().length > 0 && (await get("api/device/cookie")).device !== secret);
});

/**
 * Forgets a game here and at the server, so that the cookie does not bring it back.
 * @param {string} id
 */
export async function forgetForGood(id) {
  await transport.tables?.delete(id);
  try {
    if (secret) await post(`api/tables/${id}/device/forget`, { secret }, { key: keyFor(id) });
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
  forgetGame(id);
}
