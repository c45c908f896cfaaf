// These requests hand out a key. Losing the answer to one must not lose the table or the seat.
import { isFinal } from "../device/retry.js";
import { post, randomId } from "../lib/api.js";
import { forget, load, loadAll, names, save, tab } from "../lib/storage.js";
import { keepKey, keyFor, peek } from "./savedGames.js";

/** @typedef {{body: object, request: string}} PendingRequest */

/**
 * Each request is stored by itself, so that two tabs never write over each other's.
 * @param {string} path
 */
const pendingRequests = (path) => /** @type {PendingRequest[]} */ (loadAll(`unanswered:${path} `));

/** @type {(path: string, request: string) => void} */
const clearPending = (path, request) => forget(`unanswered:${path} ${request}`);

/**
 * Until its answer has been kept, the same body goes with the same `request`, even after a reload, and so counts once.
 * @param {string} path
 * @param {object} body
 * @param {string | null} key
 * @param {(answer: any) => unknown} keep
 */
async function postOnce(path, body, key, keep) {
  const request =
    pendingRequests(path).find((earlier) => JSON.stringify(earlier.body) === JSON.stringify(body))?.request ??
    randomId();
  // Someone who asks for something else in the same tab has changed their mind, but each link is a seat of its own.
  if (!path.endsWith("/claim")) clearPending(path, tab.load(`asked:${path}`, request));
  tab.save(`asked:${path}`, request);
  save(`unanswered:${path} ${request}`, { body, request });
  const answer = await post(path, { ...body, request }, { key }).catch((error) => {
    if (isFinal(error)) clearPending(path, request);
    throw error;
  });
  await keep(answer);
  clearPending(path, request);
  return answer;
}

/**
 * @param {object} table the body of `POST api/tables`
 * @returns {Promise<string>} its id
 */
export const createTable = async (table) =>
  (await postOnce("api/tables", table, null, ({ id, key }) => keepKey(id, key))).id;

/**
 * Takes a seat for this device: an open one by `join`, or another device's by `claim`.
 * @param {string} id
 * @param {"join" | "claim"} how
 * @param {object} body
 */
export async function takeSeat(id, how, body) {
  await postOnce(`api/tables/${id}/${how}`, body, keyFor(id), ({ key }) => replaceKey(id, key));
}

/**
 * Two tabs that each asked for a seat before the device had a key get two keys. The older one's seats move to the
 * newer.
 * @param {string} id
 * @param {string} key
 */
async function replaceKey(id, key) {
  const older = keyFor(id);
  if (older && older !== key && (await peek(id, older)).yours.length) {
    const { secret } = await post(`api/tables/${id}/links`, {}, { key: older });
    await post(`api/tables/${id}/claim`, { secret, request: randomId() }, { key });
  }
  keepKey(id, key);
}

/**
 * Asks again for the seats whose answers never came.
 * @param {string} id
 */
export async function finishJoining(id) {
  for (const { body } of pendingRequests(`api/tables/${id}/join`)) await takeSeat(id, "join", body);
}

/**
 * Opens again the seats' links whose answers never came.
 * @param {string} [only] a table's id
 */
export async function finishClaiming(only) {
  for (const name of names("unanswered:")) {
    const id = name.match(/([^/]+)\/claim /)?.[1];
    const pending = load(name, /** @type {PendingRequest | null} */ (null));
    if (id && pending && id === (only ?? id)) await takeSeat(id, "claim", pending.body);
  }
}

/**
 * @param {string} id
 * @param {boolean} join false only goes to its waiting room, and the game does not start meanwhile
 * @returns {Promise<string>} the id of the next table
 */
export async function joinRematch(id, join = true) {
  const next = await post(`api/tables/${id}/rematch`, { join }, { key: keyFor(id) });
  keepKey(next.id, next.key);
  return next.id;
}
