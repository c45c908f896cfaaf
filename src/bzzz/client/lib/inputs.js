import { html, useId } from "./ui.js";

/**
 * Offers a few choices, all in view.
 * @template T
 * @param {{legend: string, options: [value: T, label: import("./ui.js").Children][], value: T,
 *   onChange: (value: T) => void}} props
 */
export function RadioGroup({ legend, options, value, onChange }) {
  const name = useId();
  return html`
    <fieldset class="choice">
      <legend>${legend}</legend>
      <div>
        ${options.map(
          ([option, label]) => html`
            <label key=${option}>
              <input type="radio" name=${name} checked=${option === value} onChange=${() => onChange(option)} />${label}
            </label>
          `,
        )}
      </div>
    </fieldset>
  `;
}

/**
 * Offers many choices, in a list that drops down.
 * @param {{label?: string, options: [value: string, label: string][], value: string,
 *   onChange: (value: string) => void}} props
 */
export function Select({ label, options, value, onChange }) {
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const changed = (event) => onChange(event.currentTarget.value);
  return html`
    <select aria-label=${label} value=${value} onChange=${changed}>
      ${options.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
    </select>
  `;
}

// The server counts code points and has the last word. This only keeps a pasted page out of the box.
const LONGEST = 80;

/**
 * @param {{value: string, onChange: (name: string) => void, label?: string, placeholder?: string, required?: boolean}}
 *   props
 */
export function NameInput({ onChange, label, ...rest }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const typed = (event) => onChange(event.currentTarget.value);
  return html`
    <input type="text" dir="auto" maxlength=${LONGEST} autocomplete="nickname" autocapitalize="words" enterkeyhint="go"
      aria-label=${label} onInput=${typed} ...${rest} />
  `;
}
