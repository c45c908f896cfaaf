// Each of the form's controls is named by its path in the ruleset, which is also how faults find it.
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

/**
 * @param {{path: Path, label: string, initial?: unknown, wide?: boolean, options?: [value: string, label: string][]}}
 *   props
 */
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

/** @param {{path: Path, label: string, answers: {value: string, label: string, example: string}[]}} props */
export function Question({ path, label, answers }) {
  const { value, set, control, issues } = useField(path, answers[0].value);
  return html`
    <fieldset class="question">
      <legend>${label}</legend>
      ${answers.map(
        (answer) => html`
          <label class="check option">
            <input
              type="radio"
              name=${control.name}
              aria-describedby=${control["aria-describedby"]}
              checked=${answer.value === value}
              onChange=${() => set(answer.value)}
            />
            <span><b>${answer.label}</b> <span class="muted">${answer.example}</span></span>
          </label>
        `,
      )}
      ${issues}
    </fieldset>
  `;
}

/** @param {{path: Path, label: string, initial: unknown}} props */
export function Flag({ path, label, initial }) {
  const { value, set, control, issues } = useField(path, initial);
  return html`
    <div class="entry whole">
      <label class="check">
        <input type="checkbox" ...${control} checked=${value} onChange=${() => set(!value)} />${label}
      </label>
      ${issues}
    </div>
  `;
}

/** @param {{path: Path, label: string, initial: unknown}} props */
export function Colours({ path, label, initial }) {
  const { value: chosen, set, control, issues } = useField(path, initial);
  // A ruleset may name one colour without a list.
  const value = [chosen].flat();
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
