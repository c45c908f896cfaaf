// This is the only module that knows how earlier releases stored things. It runs at every start, since a tab of an
// earlier release may still be open and writing.
import { forget, load, names, save, tab } from "../lib/storage.js";

export function migrateStorage() {
  restoreBackups();
  replace("rulesets", (/** @type {{name: string}[]} */ latestFirst) =>
    latestFirst.map((ruleset, index) => {
      const id = `listed:${ruleset.name}`;
      return [`ruleset:${id}`, { id, ruleset, added: -index }];
    }),
  );
  replace("workshop", (copy) => [["draft:first", { ...copy, id: "first", touched: 0 }]]);
  replace("lessons", ({ table, given }) => [[`lessons:${table}`, given]]);
  for (const name of names("unanswered:").filter((each) => !each.includes(" ")))
    replace(name, (pending) => [[`${name} ${pending.request}`, pending]]);

  for (const name of names("game:")) {
    const { id, key, touched, ...status } = load(name, /** @type {Record<string, unknown>} */ ({}));
    if (Object.keys(status).length && add(`standing:${id}`, { ...status, touched })) save(name, { id, key, touched });
  }

  if (load("level", /** @type {string} */ ("")) === "easy") save("level", "level:2");
  if (load("level", /** @type {string} */ ("")) === "medium") save("level", "level:4");

  const { bench, id } = tab.load("workshop", /** @type {{bench?: object, id?: string}} */ ({}));
  if (bench) tab.save("workshop", { copy: bench, id });
}

/** When its storage was full or blocked, release 2 kept seats in the tab's storage or in the history's state. */
function restoreBackups() {
  /** @type {[string, unknown][]} */
  const backups = history.state?.backup ?? tab.load("backup", []);
  if (!backups.length || !backups.map(([name, value]) => save(name, value)).every(Boolean)) return;
  tab.forget("backup");
  history.replaceState(null, "");
}

/**
 * Stores a value unless its name is taken, and returns false if the browser refused it.
 * @type {(name: string, value: unknown) => boolean}
 */
const add = (name, value) => load(name, null) !== null || save(name, value);

/**
 * Replaces an old entry with the new ones that `convert` makes of it. It stays until all of those have been stored.
 * @type {(name: string, convert: (old: any) => [string, unknown][]) => void}
 */
function replace(name, convert) {
  const old = load(name, /** @type {object | null} */ (null));
  const stored = old && convert(old).map(([newName, value]) => add(newName, value));
  if (stored?.every(Boolean)) forget(name);
}
