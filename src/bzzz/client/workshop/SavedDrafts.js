// This module keeps the drafts and rulesets that this device keeps, to open or to forget.
import { Confirm } from "../lib/Dialog.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { mayBeDeleted, refusals, useOtherTabs } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { useStore } from "../lib/store.js";
import { forgetRuleset, ownRulesets } from "../lobby/savedRulesets.js";
import { forgetDraft, savedDrafts } from "./draftStorage.js";

/** @typedef {{id: string, title: string, stored: boolean, open: () => void, forget: () => void}} Item */

/** @param {import("./draftStorage.js").SavedDraft} saved */
export function draftTitle({ draft, original, touched }) {
  const name = String(draft.name || original.name);
  if (!touched) return t("workshop.saved.draft", { name });
  const time = new Date(touched).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "medium" });
  return t("workshop.saved.draft_at", { name, time });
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
  /** @type {Item[]} */
  const items = [
    ...savedDrafts().map((saved) => ({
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
    <details class="saved">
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
