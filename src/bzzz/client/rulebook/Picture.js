import { pieceUrl } from "../lib/Piece.js";
import { html } from "../lib/ui.js";

/** @typedef {{box: string, body: string}} Drawing */

/**
 * Draws a drawing made by the server. Its markup is safe to set, since the art holds no text.
 * @param {{drawn: Drawing, label?: string}} props
 */
export function Picture({ drawn, label }) {
  const named = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  const body = drawn.body.replaceAll('href="#art-', `href="${pieceUrl("")}`);
  return html`<svg viewBox=${drawn.box} ...${named} dangerouslySetInnerHTML=${{ __html: body }} />`;
}
