// One file holds all of a device's games, results and rulesets. Every later release must open it.
import { ApiError, post, transport } from "../lib/api.js";
import { download } from "../lib/download.js";
import { load, names, save } from "../lib/storage.js";
import { saveResult } from "../lobby/results.js";
import { keepKey, keyFor, savedGames } from "../lobby/savedGames.js";
import { keepRuleset } from "../lobby/savedRulesets.js";
import { useAction } from "../lib/async.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { FileButton } from "../lib/FileButton.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useState } from "../lib/ui.js";

/**
 * @typedef {object} Backup
 * @property {"bzzz-device"} kind
 * @property {number} format
 * @property {{id: string, key: string, changes: object[]}[]} games
 * @property {Record<string, import("../lib/types.js").Result>} results by the id of each one's table
 * @property {import("../lib/types.js").Ruleset[]} rulesets
 * @property {import("../workshop/draftStorage.js").SavedDraft[]} drafts
 */

const FORMAT = 1;
const MAX_BYTES = 200 * 2 ** 20;

/** @param {string} code */
const refusal = (code) => new ApiError(422, { code, phrase: { key: `device.file.${code}` } });

/** @type {(start: string) => [id: string, value: any][]} */
const entries = (start) => names(start).map((name) => [name.slice(start.length), load(name, null)]);

export async function saveBackup() {
  const ids = savedGames().map(({ id }) => id);
  /** @type {Backup} */
  const backup = {
    kind: "bzzz-device",
    format: FORMAT,
    games: (await transport.tables?.read(ids.reverse())) ?? [],
    results: Object.fromEntries(entries("result:")),
    rulesets: entries("ruleset:").map(([, { ruleset }]) => ruleset),
    drafts: entries("draft:").map(([, draft]) => draft),
  };
  download(`bzzz-games-${new Date().toLocaleDateString("sv")}.json`, JSON.stringify(backup), "application/json");
}

/** @param {Backup} backup */
const isWhole = ({ games, results, rulesets, drafts }) =>
  games.every(({ id, key, changes }) => /^[\w-]+$/.test(id) && typeof key === "string" && Array.isArray(changes)) &&
  Object.values(results).every(({ levels, won, at }) => levels.length && [...levels, won, at].every(Number.isFinite)) &&
  [...rulesets, ...drafts.map(({ original }) => original)].every(({ name, bees }) => name.trim() && bees) &&
  drafts.every(({ id, draft }) => id && Array.isArray(draft.flowers) && Array.isArray(draft.cards));

/** @param {File} file */
async function read(file) {
  // A Response decodes UTF-8 and drops a byte order mark.
  /** @type {Backup | null} */
  const backup = file.size > MAX_BYTES ? null : await new Response(file).json().catch(() => null);
  if (backup?.kind !== "bzzz-device") throw refusal("wrong");
  if (backup.format > FORMAT) throw refusal("newer");
  try {
    if (isWhole(backup)) return backup;
  } catch {
    // Some part of it is missing altogether.
  }
  throw refusal("wrong");
}

/**
 * Adds what a file holds to this device, and replaces nothing.
 * @param {File} file
 * @returns {Promise<{restored: number, failures: unknown[]}>} how many games opened, and why each other one did not
 */
export async function openBackup(file) {
  const { games, results, rulesets, drafts } = await read(file);
  for (const [id, result] of Object.entries(results)) saveResult(id, result);
  for (const ruleset of rulesets) keepRuleset(ruleset);
  for (const draft of drafts) {
    const other = load(`draft:${draft.id}`, draft).touched !== draft.touched;
    const id = other ? `${draft.id}-${draft.touched}` : draft.id;
    save(`draft:${id}`, { ...draft, id });
  }
  const failures = [];
  for (const game of games) {
    try {
      const { id, key } = await restore(game);
      if (!keyFor(id)) keepKey(id, key);
    } catch (error) {
      if (error instanceof ApiError && error.unreachable) throw error;
      failures.push(error);
    }
  }
  return { restored: games.length - failures.length, failures };
}

/**
 * A server cannot trust a file's dice and deck, so there the game goes on at a new table.
 * @type {(game: Backup["games"][0]) => Promise<{id: string, key: string}>}
 */
async function restore({ id, key, changes }) {
  if (!transport.tables) return post("api/restore", new Blob([JSON.stringify({ changes, key })]));
  await transport.tables.keep(id, key, changes);
  return { id, key };
}

export function SaveBackup() {
  const { run, busy, error } = useAction();
  return html`
    <button class="button" aria-disabled=${busy} onClick=${() => run(saveBackup)}>
      <${Icon} name="download" />${t("device.file.save")}
    </button>
    <${ErrorMessage} error=${error} />
  `;
}

export function OpenBackup() {
  const [outcome, setOutcome] = useState("");
  const { run, busy, error } = useAction();
  /** @param {File} file */
  const open = async (file) => {
    setOutcome("");
    const { restored, failures } = await openBackup(file);
    const left = failures.length ? t("device.file.left_out", { count: failures.length }) : "";
    setOutcome(`${t("device.file.opened", { count: restored })} ${left}`);
    if (failures.length) throw failures[0];
  };
  return html`
    <${FileButton} label=${t("device.file.open")} onFile=${(/** @type {File} */ file) => run(() => open(file))} />
    ${(busy || outcome) && html`<p class="note" role="status">${busy ? t("app.loading") : outcome}</p>`}
    <${ErrorMessage} error=${error} />
  `;
}
