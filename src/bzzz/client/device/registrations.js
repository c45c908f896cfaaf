// Each table is told once of this device's private link, its recovery secret and its push subscription.
import { ApiError, request } from "../lib/api.js";
import { load, save } from "../lib/storage.js";
import { isFinal } from "./retry.js";

/** These are refusals that concern one table, and not what it was told. */
const TABLES_OWN = ["no_table", "not_at_table", "too_many_changes", "table_damaged"];

/** @typedef {"device" | "recovery" | "push"} Kind */

/** @type {(kind: Kind, game: {id: string, key: string}, identity: string) => void} */
export const noteRegistered = (kind, { id, key }, identity) => void save(`${kind}:${id}`, `${identity} ${key}`);

/**
 * Sends `body` to those of the tables that have not had it from their present key. One failure holds up no other table.
 * @param {Kind} kind
 * @param {import("../lobby/savedGames.js").SavedGame[]} games
 * @param {object} body
 * @param {string} identity differs whenever the tables must be told again
 * @param {string} route
 */
export async function register(kind, games, body, identity, route = "device") {
  const failures = [];
  for (const { id, key } of games) {
    if (load(`${kind}:${id}`, "") === `${identity} ${key}`) continue;
    try {
      await request("PUT", `api/tables/${id}/${route}`, body, { key });
      noteRegistered(kind, { id, key }, identity);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status === 0) throw error;
      if (!TABLES_OWN.includes(error.code)) failures.push(error);
      else if (isFinal(error)) noteRegistered(kind, { id, key }, identity);
    }
  }
  if (failures.length) throw failures[0];
}
