// The form's controls. Each is named by its path in the ruleset, which is also how faults find it.
import { say, t } from "../lib/i18n.js";
import { classes, createContext, html, useContext, useId } from "../lib/ui.js";
import { COLOURS, valueAt } from "./draft.js";

/** @typedef {import("./draft.js").Path} Path */
/** @typedef {{path: Path, phrase: import("../lib/i18n.js").Phrase, doubt?: boolean}} Remark */
/**
 * @typedef {object} Editing
 * @property {import("./draft.js").Draft} draft
 * @property {(path: Path, value: unknown) => void} set
 * @property {Remark[]} remarks
 */

export const EditingContext = createContext(/** @type {Editing} */ ({}));

/** @type {(remarks: Remark[], path: Path, exactly?: boolean) => Remark[]} */
export const remarksAt = (remarks, path, exactly = false) =>
  remarks.filter(
    (remark) =>
      (!exactly || remark.path.length === path.length) && path.every((key, depth) => String(remark.path[depth]) === String(key)),
  );

/** @param {{remarks: Remark[], id?: string}} props */
export function Remarks({ remarks, id }) {
  if (!remarks.length) return null;
  return html`
    <div id=${id} class="remarks">
      ${remarks.map(({ phrase, doubt }) => html`<p class=${doubt ? "doubt" : "fault"}>${say(phrase)}</p>`)}
    </div>
  `;
}

/** @param {Path} path */
function useField(path) {
  const { draft, set, remarks: all } = useContext(EditingContext);
  const [id, remarks] = [useId(), remarksAt(all, path)];
  return {
    value: valueAt(draft, path) ?? "",
    set: (/** @type {unknown} */ value) => set(path, value),
    control: { name: path.join("."), "aria-invalid": remarks.some(({ doubt }) => !doubt), "aria-describedby": remarks.length ? id : undefined },
    remarks: html`<${Remarks} id=${id} remarks=${remarks} />`,
  };
}

/** @param {{path: Path, label: string, wide?: boolean, options?: [value: string, label: string][]}} props */
export function Field({ path, label, wide, options }) {
  const { value, set, control, remarks } = useField(path);
  const onInput = (/** @type {{currentTarget: HTMLInputElement}} */ event) => set(event.currentTarget.value);
  const shared = { ...control, value, onInput };
  return html`
    <div class=${classes("entry", wide && "wide")}>
      <label class="field">
        ${label}
        ${options
          ? html`<select ...${shared}>${options.map(([option, text]) => html`<option value=${option}>${text}</option>`)}</select>`
          : html`<input ...${shared} inputmode=${wide ? "text" : "numeric"} autocomplete="off" />`}
      </label>
      ${remarks}
    </div>
  `;
}

/** @param {{path: Path}} props */
export function Colours({ path }) {
  const { value, set, control, remarks } = useField(path);
  const toggle = (/** @type {string} */ colour) => set(COLOURS.filter((each) => value.includes(each) !== (each === colour)));
  return html`
    <fieldset class="entry wide">
      <legend>${t("workshop.key.colours")}</legend>
      <div class="row">
        ${COLOURS.map(
          (colour) => html`
            <label class="check">
              <input type="checkbox" ...${control} checked=${value.includes(colour)} onChange=${() => toggle(colour)} />${t(`colour.${colour}`)}
            </label>
          `,
        )}
      </div>
      ${remarks}
    </fieldset>
  `;
}
