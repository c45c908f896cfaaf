// Requests that hand out a key. Losing the answer to one must not lose the table or the seat.
import { ApiError, post, requestId } from "../lib/api.js";
import { load, save } from "../lib/storage.js";
import { keepKey, keyFor } from "./games.js";

/** @typedef {{body: object, request: string}} Unanswered */

/** @param {string} path */
const unanswered = (path) => load(`unanswered:${path}`, /** @type {Unanswered | null} */ (null));

/**
 * Until the server answers, the same body goes with the same `request`, even after a reload, and so counts once.
 * @param {string} path
 * @param {object} body
 * @param {string | null} [key]
 */
async function postOnce(path, body, key) {
  const earlier = unanswered(path);
  const request = earlier && JSON.stringify(earlier.body) === JSON.stringify(body) ? earlier.request : requestId();
  save(`unanswered:${path}`, { body, request });
  try {
    const answer = await post(path, { ...body, request }, { key });
    save(`unanswered:${path}`, null);
    return answer;
  } catch (error) {
    if (!(error instanceof ApiError && error.unreachable)) save(`unanswered:${path}`, null);
    throw error;
  }
}

/**
 * @param {object} table the body of `POST api/tables`
 * @returns {Promise<string>} its id
 */
export async function createTable(table) {
  const { id, key } = await postOnce("api/tables", table);
  keepKey(id, key);
  return id;
}

/**
 * Takes a seat for this device: an open one by `join`, or another device's by `claim`.
 * @param {string} id
 * @param {"join" | "claim"} how
 * @param {object} body
 */
export async function takeSeat(id, how, body) {
  const { key } = await postOnce(`api/tables/${id}/${how}`, body, keyFor(id));
  keepKey(id, key);
}

/**
 * Asks again for a seat whose answer never came.
 * @param {string} id
 */
export async function finishJoining(id) {
  const earlier = unanswered(`api/tables/${id}/join`);
  if (earlier) await takeSeat(id, "join", earlier.body);
}

/**
 * @param {string} id
 * @returns {Promise<string>} the id of the next table
 */
export async function joinRematch(id) {
  const next = await post(`api/tables/${id}/rematch`, {}, { key: keyFor(id) });
  keepKey(next.id, next.key);
  return next.id;
}
