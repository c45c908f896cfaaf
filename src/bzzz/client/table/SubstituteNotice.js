// Says so while a bot cannot move and another moves in its place.
import { t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { useTable } from "./context.js";

/** @param {import("../lib/types.js").View["seats"]} seats of bots that were stood in for */
export const substituteText = (seats) =>
  t("table.substitute", {
    count: seats.length,
    names: seats.map(({ name }) => name ?? ""),
    bot: t(`lobby.bot.${seats[0].substitute}`),
  });

export function SubstituteNotice() {
  const replaced = useTable().view.seats.filter(({ substitute }) => substitute);
  return html`
    <div role="status">${replaced.length > 0 && html`<p class="substitutes">${substituteText(replaced)}</p>`}</div>
  `;
}
