import { classes, html } from "./ui.js";

/**
 * One of the art's fixed pieces, as a decoration.
 * @param {{name: string, class?: string}} props
 */
export function Piece({ name, class: extra }) {
  return html`
    <svg class=${classes("picture", extra)} aria-hidden="true"><use href="api/art/pieces.svg#art-${name}" /></svg>
  `;
}
