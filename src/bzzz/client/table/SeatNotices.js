// These notices stay in view while a seat is played by somebody other than its name suggests.
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html } from "../lib/ui.js";
import { throughText } from "../lobby/labels.js";
import { useTable } from "./context.js";

/** @param {import("../lib/types.js").Seat[]} seats of bots that could not move */
export const substituteText = (seats) =>
  t("table.substitute", {
    count: seats.length,
    names: seats.map(({ name }) => name ?? ""),
    bot: t(`lobby.bot.${seats[0].substitute}`),
  });

/** Says, for each seat that came through a return link, who made that link. */
export function ReturnMarks() {
  return useTable().view.seats.map(
    ({ name, through }) =>
      typeof through === "string" &&
      html`
        <p class="through">
          <${Icon} name="link" />${t("table.through", { name: name ?? "", through: throughText(through) })}
        </p>
      `,
  );
}

export function SeatNotices() {
  const { view, position } = useTable();
  const replaced = view.seats.filter(({ substitute }) => substitute);
  return html`
    <div role="status">
      ${replaced.length > 0 && html`<p class="substitutes">${substituteText(replaced)}</p>`}
      ${position.step !== "over" && html`<${ReturnMarks} />`}
    </div>
  `;
}
