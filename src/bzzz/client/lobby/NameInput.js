import { html } from "../lib/ui.js";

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
