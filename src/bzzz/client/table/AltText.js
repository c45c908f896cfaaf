import { html } from "../lib/ui.js";

/**
 * Tells a screen reader what a button's drawings and numbers mean. An `aria-label` on it would hide its visible
 * words from people who dictate, and hidden text would be laid out again at each tap.
 * @param {{text: string}} props
 */
export const AltText = ({ text }) => html`<span class="sr-only" role="img" aria-label=${text} />`;
