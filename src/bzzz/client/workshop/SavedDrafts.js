// This module keeps the drafts and rulesets that this device keeps, to open or to forget.
import { post } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { Confirm } from "../lib/Dialog.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { mayBeDeleted, refusals, useOtherTabs } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { useStore } from "../lib/store.js";
import { forgetRuleset, ownRulesets } from "../lobby/savedRulesets.js";
import { completed, fromDraft } from "./draft.js";
import { forgetDraft, savedDrafts } from "./draftStorage.js";
import { flowerKinds } from "./preview.js";

/** @typedef {{id: string, title: string, stored: boolean, open: () => void, forget: () => void}} Item */

/** @typedef {import("./draftStorage.js").SavedDraft} SavedDraft */

const MOST_DESCRIBED = 100;

/**
 * Returns a function that names a draft, with what was changed in it as soon as the service has said.
 * @param {SavedDraft[]} drafts
 * @returns {(saved: SavedDraft) => string}
 */
export function useDraftTitles(drafts) {
  const described = drafts.slice(0, MOST_DESCRIBED);
  const { value } = useFetched(async () => {
    if (!described.length) return null;
    const kinds = await flowerKinds();
    const pairs = described.map(({ original, draft }) => [original, fromDraft(completed(draft, kinds), kinds)]);
    /** @type {string[][]} */
    const changes = await post(`api/workshop/changes?language=${language.value}`, pairs);
    return new Map(described.map(({ id }, index) => [id, changes[index]]));
  }, [language.value, described.map(({ id, touched }) => id + touched).join()]);
  return ({ id, draft, original, touched }) => {
    const name = String(draft.name || original.name);
    const time = new Date(touched).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "medium" });
    const title = t(touched ? "workshop.saved.draft_at" : "workshop.saved.draft", { name, time });
    const changes = value?.get(id)?.join("; ");
    return changes ? t("workshop.saved.changed", { title, changes }) : title;
  };
}

/**
 * @param {{editing?: string, onDraft: (copy: import("./draftStorage.js").WorkingCopy) => void,
 *   onRuleset: (ruleset: import("../lib/types.js").Ruleset) => void}} props `editing` is the id of this tab's draft
 */
export function SavedDrafts({ editing, onDraft, onRuleset }) {
  const [forgetting, setForgetting] = useState(/** @type {Item | null} */ (null));
  const [, redraw] = useState({});
  useOtherTabs(() => redraw({}));
  useStore(refusals);
  const [shown, setShown] = useState(false);
  const drafts = savedDrafts();
  const draftTitle = useDraftTitles(shown ? drafts : []);
  /** @type {Item[]} */
  const items = [
    ...drafts.map((saved) => ({
      id: saved.id,
      title: draftTitle(saved),
      stored: saved.stored,
      open: () => saved.id === editing || onDraft(saved),
      forget: () => forgetDraft(saved.id),
    })),
    ...ownRulesets().map(({ id, title, stored, ruleset }) => ({
      id,
      stored,
      title: t("lobby.ruleset_own", { name: title }),
      open: () => onRuleset(ruleset),
      forget: () => forgetRuleset(id),
    })),
  ];
  const confirm = () => {
    forgetting?.forget();
    setForgetting(null);
  };
  /** @param {Item} item */
  const row = (item) => html`
    <li key=${item.id}>
      <button class="button quiet" aria-current=${item.id === editing} onClick=${item.open}>${item.title}</button>
      <button
        class="button quiet round"
        aria-label=${t("workshop.saved.forget", { title: item.title })}
        onClick=${() => setForgetting(item)}
      >
        <${Icon} name="close" />
      </button>
    </li>
  `;
  const [kept, refused] = [items.filter(({ stored }) => stored), items.filter(({ stored }) => !stored)];
  // The first list is always drawn, so that the first edit does not move the form.
  return html`
    <details class="saved" onToggle=${() => setShown(!shown)}>
      <summary>${t("workshop.saved", { count: kept.length })}</summary>
      <ul class="plain">${kept.map(row)}</ul>
      <p class="muted">${t(mayBeDeleted ? "workshop.saved.safari" : "workshop.saved.help")}</p>
    </details>
    ${
      refused.length > 0 &&
      html`
        <div class="saved unsaved note bad">
          <p role="alert">${t("workshop.saved.refused")}</p>
          <ul class="plain">${refused.map(row)}</ul>
        </div>
      `
    }
    ${
      forgetting &&
      html`
        <${Confirm}
          title=${t("workshop.saved.forget_title", { title: forgetting.title })}
          yes=${t("workshop.saved.forget_yes")}
          onYes=${confirm}
          onClose=${() => setForgetting(null)}
        >${t("workshop.saved.forget_help")}<//>
      `
    }
  `;
}
