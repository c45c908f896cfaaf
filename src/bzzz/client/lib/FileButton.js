import { Icon } from "./Icon.js";
import { classes, html } from "./ui.js";

/**
 * Draws a button that asks for a file. It names no types, since phones grey out the ones that they do not know.
 * @param {{label: string, onFile: (...files: File[]) => void, multiple?: boolean, class?: string}} props
 */
export function FileButton({ label, onFile, multiple, class: extra }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const chosen = ({ currentTarget: input }) => {
    if (input.files?.length) onFile(...input.files);
    // Otherwise the same file, once mended, could not be chosen again.
    input.value = "";
  };
  return html`
    <label class=${classes("button", extra)}>
      <input type="file" class="sr-only" multiple=${multiple} onChange=${chosen} />
      <${Icon} name="upload" />${label}
    </label>
  `;
}
