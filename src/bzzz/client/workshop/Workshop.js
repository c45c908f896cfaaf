// The designer's page has a form for any ruleset beside a picture of its board.
import { get, post, randomId } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { FileButton } from "../lib/FileButton.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Page } from "../lib/Page.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { html, useEffect, useMemo, useState } from "../lib/ui.js";
import { rulesetTitle } from "../lobby/RulesetPicker.js";
import { DEFAULT_RULESET, BUNDLED } from "../lobby/newGame.js";
import { Picture } from "../rulebook/Picture.js";
import { Rulebook } from "../rulebook/Rulebook.js";
import { Actions, showFirstFault } from "./Actions.js";
import { completed, toDraft, withValue } from "./draft.js";
import { useWorkingCopy } from "./draftStorage.js";
import { EditingContext } from "./fields.js";
import { Form } from "./Form.js";
import { flowerKinds, usePreview } from "./preview.js";
import { SavedDrafts } from "./SavedDrafts.js";
import { SavedGames } from "./SavedGames.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/** @typedef {import("./draftStorage.js").WorkingCopy} WorkingCopy */

export function Workshop() {
  const { copy, id, show, edit } = useWorkingCopy();
  const kinds = useFetched(flowerKinds, [id]);
  const { run, error } = useAction();
  const [opened, setOpened] = useState("");
  const [studying, setStudying] = useState(false);

  /** @param {Ruleset} original */
  const begin = (original) => show({ original, draft: toDraft(original), edited: false });
  /** @type {(fetched: () => Promise<Ruleset>, file?: string) => Promise<void>} */
  const open = (fetched, file = "") =>
    run(async () => {
      setOpened(file);
      begin(await fetched());
    });
  const openBundled = (/** @type {string} */ name) => open(() => get(`api/rulesets/${name}`));
  const openFile = (/** @type {File} */ file) =>
    open(async () => (await post("api/rulesets/check", file)).ruleset, file.name);
  // A file that could not be opened no longer matters once a draft is opened or edited.
  useEffect(() => void (error && run(async () => {})), [copy]);
  useEffect(() => void (copy || openBundled(DEFAULT_RULESET)), []);

  return html`
    <${Page} title=${t("workshop.title")} class="workshop">
      <p>${t("workshop.intro")}</p>
      <div class="row spread">
        <div class="row" role="group" aria-labelledby="start-from">
          <b id="start-from">${t("workshop.start_from")}</b>
          ${BUNDLED.map(
            ({ name }) => html`
              <button class="button" onClick=${() => openBundled(name)}>${rulesetTitle(name)}</button>
            `,
          )}
          <${FileButton} label=${t("workshop.open")} onFile=${openFile} />
        </div>
        <button class="button" onClick=${() => setStudying(true)}>
          <${Icon} name="chart" />${t("workshop.games")}
        </button>
      </div>
      <${SavedDrafts} editing=${id} onDraft=${show} onRuleset=${begin} />
      <${ErrorMessage} error=${error ?? kinds.error} file=${error ? opened : ""} />
      ${copy && kinds.value && html`<${Editor} copy=${copy} id=${id} kinds=${kinds.value} onChange=${edit} />`}
      ${studying && html`<${SavedGames} onClose=${() => setStudying(false)} />`}
    <//>
  `;
}

/**
 * @param {{copy: WorkingCopy, id?: string, kinds: import("./draft.js").Kinds, onChange: (copy: WorkingCopy) => void}}
 *   props
 */
function Editor({ copy, id, kinds, onChange }) {
  const { original } = copy;
  const draft = useMemo(() => completed(copy.draft, kinds), [copy.draft, kinds]);
  const [reading, setReading] = useState(false);
  const { faults, warnings, preview, unchecked, error } = usePreview(draft);
  // What was removed from one ruleset cannot be put back into another.
  const formKey = useMemo(randomId, [original]);
  /** @type {import("./fields.js").Editing["set"]} */
  const set = (path, value) => onChange({ original, draft: withValue(draft, path, value), edited: true });
  const summary = unchecked ? "unchecked" : faults.length ? "faults" : warnings.length ? "doubts" : "valid";
  return html`
    <div class="editor">
      <div class="editor-side">
        <div class="editor-board">
          ${preview && html`<${Picture} drawn=${preview.board} label=${t("workshop.board")} />`}
        </div>
        <div class="editor-tools stack">
          <div class="validity has-${summary}">
            <p role="status">
              ${
                preview || faults.length || unchecked
                  ? t(`workshop.${summary}`, { count: faults.length || warnings.length })
                  : t("app.loading")
              }
            </p>
            ${
              faults.length > 0
                ? html`<button class="button quiet" onClick=${showFirstFault}>${t("workshop.show_fault")}</button>`
                : preview &&
                  html`
                    <button class="button quiet" onClick=${() => setReading(true)}>
                      <${Icon} name="book" />${t("workshop.rulebook")}
                    </button>
                  `
            }
          </div>
          <${ErrorMessage} error=${error} />
          <${Actions} draft=${draft} original=${original} editing=${id} />
        </div>
      </div>
      <div class="stack">
        <${EditingContext.Provider} value=${{ draft, kinds, set, issues: [...faults, ...warnings] }}>
          <${Form} key=${formKey} previews=${new Map(preview?.flowers.map((flower) => [flower.id, flower]))} />
        <//>
      </div>
    </div>
    ${
      reading &&
      preview &&
      html`
        <${Dialog} title=${t("lobby.rules")} class="wide" onClose=${() => setReading(false)}>
          <${Rulebook} ruleset=${preview.ruleset} />
        <//>
      `
    }
  `;
}
