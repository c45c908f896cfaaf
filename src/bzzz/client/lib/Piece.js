import { fileUrl } from "../boot.js";
import { classes, html } from "./ui.js";

/** @param {string} name */
export const pieceUrl = (name) => fileUrl(`pieces.svg#art-${name}`);

/**
 * Draws one of the art's fixed pieces, as a decoration.
 * @param {{name: string, class?: string}} props
 */
export function Piece({ name, class: extra }) {
  return html`
    <svg class=${classes("picture", extra)} aria-hidden="true"><use href=${pieceUrl(name)} /></svg>
  `;
}
