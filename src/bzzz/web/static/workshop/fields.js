// The form's controls. Each is named by its path in the ruleset, which is also how faults find it.
import { say, t } from "../lib/i18n.js";
import { classes, createContext, html, useContext, useId } from "../lib/ui.js";
import { COLOURS, valueAt } from "./draft.js";

/** @typedef {import("./draft.js").Path} Path */
/** @typedef {{path: Path, phrase: import("../lib/i18n.js").Phrase, warning?: boolean}} Issue */
/**
 * @typedef {object} Editing
 * @property {import("./draft.js").Draft} draft
 * @property {import("./draft.js").Kinds} kinds
 * @property {(path: Path, value: unknown) => void} set
 * @property {Issue[]} issues
 */

export const EditingContext = createContext(/** @type {Editing} */ ({}));

/** @type {(issues: Issue[], path: Path, exactly?: boolean) => Issue[]} */
export const issuesAt = (issues, path, exactly = false) =>
  issues.filter(
    (issue) =>
      (!exactly || issue.path.length === path.length) &&
      path.every((key, depth) => String(issue.path[depth]) === String(key)),
  );

/** @param {{issues: Issue[], id?: string}} props */
export function Issues({ issues, id }) {
  if (!issues.length) return null;
  return html`
    <div id=${id} class="issues">
      ${issues.map(({ phrase, warning }) => html`<p class=${warning ? "warning" : "fault"}>${say(phrase)}</p>`)}
    </div>
  `;
}

/**
 * @param {Path} path
 * @param {unknown} initial its value until the draft has one
 */
function useField(path, initial = "") {
  const { draft, set, issues: all } = useContext(EditingContext);
  const [id, issues] = [useId(), issuesAt(all, path)];
  return {
    value: valueAt(draft, path) ?? initial,
    set: (/** @type {unknown} */ value) => set(path, value),
    control: {
      name: path.join("."),
      "aria-invalid": issues.some(({ warning }) => !warning),
      "aria-describedby": issues.length ? id : undefined,
    },
    issues: html`<${Issues} id=${id} issues=${issues} />`,
  };
}

/** @param {{path: Path, label: string, initial?: unknown, wide?: boolean, options?: [value: string, label: string][]}} props */
export function Field({ path, label, initial, wide, options }) {
  const { value, set, control, issues } = useField(path, initial);
  const onInput = (/** @type {{currentTarget: HTMLInputElement}} */ event) => set(event.currentTarget.value);
  const shared = { ...control, value, onInput };
  return html`
    <div class=${classes("entry", wide && "wide")}>
      <label class="field">
        ${label}
        ${
          options
            ? html`<select ...${shared}>
                ${options.map(([option, text]) => html`<option value=${option}>${text}</option>`)}
              </select>`
            : html`<input ...${shared} inputmode=${wide ? "text" : "numeric"} autocomplete="off" />`
        }
      </label>
      ${issues}
    </div>
  `;
}

/** @param {{path: Path, label: string, initial: unknown}} props */
export function Colours({ path, label, initial }) {
  const { value, set, control, issues } = useField(path, initial);
  const toggle = (/** @type {string} */ colour) =>
    set(COLOURS.filter((each) => value.includes(each) !== (each === colour)));
  return html`
    <fieldset class="entry wide">
      <legend>${label}</legend>
      <div class="row">
        ${COLOURS.map(
          (colour) => html`
            <label class="check">
              <input type="checkbox" ...${control} checked=${value.includes(colour)} onChange=${() => toggle(colour)} />
              ${t(`colour.${colour}`)}
            </label>
          `,
        )}
      </div>
      ${issues}
    </fieldset>
  `;
}
