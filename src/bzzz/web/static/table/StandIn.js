// Says so while a bot cannot move and another moves in its place.
import { t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { useTable } from "./context.js";

/** @param {import("../lib/types.js").View["seats"]} seats of bots that were stood in for */
export const standInText = (seats) =>
  t("table.replaced", { count: seats.length, names: seats.map(({ name }) => name ?? ""), bot: t(`lobby.bot.${seats[0].stand_in}`) });

export function StandIn() {
  const replaced = useTable().view.seats.filter(({ bot, stand_in }) => bot && stand_in);
  return html`<div role="status">${replaced.length > 0 && html`<p class="stand-in">${standInText(replaced)}</p>`}</div>`;
}
