import { classes, html } from "../../lib/ui.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";

/**
 * Draws players in the order of their turns, each with a word on what they have done.
 * @param {{label: string, turns: {seat: number, note: import("../../lib/ui.js").Children, done?: boolean}[]}} props
 */
export function TurnOrder({ label, turns }) {
  const { names, active } = useTable();
  const items = turns.map(
    ({ seat, note, done }) => html`
      <li key=${seat} class=${classes(active.includes(seat) && "active", done && "done")}>
        <${Art} name="bee-${seat}" />
        <bdi class="order-name">${names[seat]}</bdi> <span class="order-note">${note}</span>
      </li>
    `,
  );
  return html`<ol class=${classes("order", turns.length > 3 && "many")} aria-label=${label}>${items}</ol>`;
}
