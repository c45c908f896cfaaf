// What each table has to be told of this device once: its device link, and its push subscription.
import { ApiError, request } from "../lib/api.js";
import { load, save } from "../lib/storage.js";
import { isFinal } from "./retry.js";

/** Refusals that concern one table, and not what it was told. */
const TABLES_OWN = ["no_table", "not_at_table", "too_many_changes", "table_damaged"];

/**
 * Sends `body` to those of the tables that have not had it from their present key. One failure holds up no other table.
 * @param {"device" | "push"} route
 * @param {import("../lobby/savedGames.js").SavedGame[]} games
 * @param {object} body
 * @param {string} identity differs whenever the tables must be told again
 */
export async function register(route, games, body, identity) {
  const failures = [];
  for (const { id, key } of games) {
    const [name, done] = [`${route}:${id}`, `${identity} ${key}`];
    if (load(name, "") === done) continue;
    try {
      await request("PUT", `api/tables/${id}/${route}`, body, { key });
      save(name, done);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status === 0) throw error;
      if (!TABLES_OWN.includes(error.code)) failures.push(error);
      else if (isFinal(error)) save(name, done);
    }
  }
  if (failures.length) throw failures[0];
}
