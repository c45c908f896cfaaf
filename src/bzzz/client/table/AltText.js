import { html } from "../lib/ui.js";

/**
 * What a button's drawings and numbers mean, for a screen reader. An `aria-label` on the button would hide its visible
 * words from people who dictate, and hidden text would be laid out again at each tap.
 * @param {{text: string}} props
 */
export const AltText = ({ text }) => html`<span class="sr-only" role="img" aria-label=${text} />`;
