// This module offers the rulesets that a draft can be compared with.
import { get, post } from "../lib/api.js";
import { FileButton } from "../lib/FileButton.js";
import { t } from "../lib/i18n.js";
import { Select } from "../lib/inputs.js";
import { html } from "../lib/ui.js";
import { BUNDLED, DEFAULT_RULESET } from "../lobby/newGame.js";
import { rulesetTitle } from "../lobby/RulesetPicker.js";
import { ownRulesets } from "../lobby/savedRulesets.js";
import { completed, fromDraft } from "./draft.js";
import { savedDrafts } from "./draftStorage.js";
import { flowerKinds } from "./preview.js";
import { useDraftTitles } from "./SavedDrafts.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/** @typedef {{id: string, title: string, load: () => Promise<Ruleset>}} Baseline */

/** @type {(content: unknown) => Promise<Ruleset>} */
const checked = async (content) => (await post("api/rulesets/check", content)).ruleset;

/** @type {(name: string) => Baseline} */
export const bundledOne = (name) => ({
  id: `bundled:${name}`,
  title: rulesetTitle(name),
  load: () => get(`api/rulesets/${name}`),
});

/** @type {(original: Ruleset) => Baseline} */
const start = (original) => ({
  id: "start",
  title: t("workshop.compare.start", { name: original.name }),
  load: async () => original,
});

/**
 * Says whether two rulesets differ only in name. Both must be as the server writes them.
 * @type {(a: Ruleset, b: Ruleset) => boolean}
 */
export const sameRules = (a, b) => JSON.stringify({ ...a, name: "" }) === JSON.stringify({ ...b, name: "" });

/**
 * Returns the ruleset that the draft began as, or the default one if nothing has been changed since.
 * @type {(original: Ruleset, variant: Ruleset) => Baseline}
 */
export const usualBaseline = (original, variant) =>
  sameRules(original, variant) ? bundledOne(DEFAULT_RULESET) : start(original);

/**
 * @param {{label: string, original?: Ruleset, editing?: string, chosen: Baseline,
 *   onChoose: (baseline: Baseline) => void}} props `editing` is the id of this tab's draft
 */
export function BaselinePicker({ label, original, editing, chosen, onChoose }) {
  const drafts = savedDrafts().filter(({ id }) => id !== editing);
  const draftTitle = useDraftTitles(drafts);
  /** @type {Baseline[]} */
  const offers = [
    ...(original ? [start(original)] : []),
    ...BUNDLED.map(({ name }) => bundledOne(name)),
    ...drafts.map((saved) => ({
      id: `draft:${saved.id}`,
      title: draftTitle(saved),
      load: () => flowerKinds().then((kinds) => checked(fromDraft(completed(saved.draft, kinds), kinds))),
    })),
    ...ownRulesets().map(({ id, title, ruleset }) => ({
      id: `own:${id}`,
      title: t("lobby.ruleset_own", { name: title }),
      load: async () => ruleset,
    })),
  ];
  if (!offers.some(({ id }) => id === chosen.id)) offers.push(chosen);
  /** @param {File} file */
  const upload = (file) => onChoose({ id: "file", title: file.name, load: () => checked(file) });
  return html`
    <div class="beside">
      <label class="field">
        ${label}
        <${Select}
          value=${chosen.id}
          options=${offers.map(({ id, title }) => [id, title])}
          onChange=${(/** @type {string} */ wanted) => onChoose(offers.find(({ id }) => id === wanted) ?? chosen)}
        />
      </label>
      <${FileButton} label=${t("workshop.open")} onFile=${upload} />
    </div>
  `;
}
