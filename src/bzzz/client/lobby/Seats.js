import { t } from "../lib/i18n.js";
import { Piece } from "../lib/Piece.js";
import { classes, html } from "../lib/ui.js";
import { botLabel, throughText } from "./labels.js";

/** @typedef {import("./connection.js").TableView} TableView */

/** @type {(view: TableView, seat: number) => string} */
function describe({ seats, yours }, seat) {
  const { open, bot, stand_in, substitute, present, host, invited, return_link, through } = seats[seat];
  if (open) return t("lobby.seat.waiting");
  if (bot)
    return [botLabel(bot), substitute && t("lobby.seat.substitute", { bot: t(`lobby.bot.${substitute}`) })]
      .filter(Boolean)
      .join(" · ");
  const where = yours.includes(seat) ? "here" : present ? "present" : "away";
  return [invited ? "invited" : where, stand_in && !invited && "stand_in", return_link && "return_link", host && "host"]
    .flatMap((fact) => (fact ? t(`lobby.seat.${fact}`) : []))
    .concat(typeof through === "string" ? throughText(through) : [])
    .join(" · ");
}

/**
 * Draws who sits where and who is connected, with whatever this device may do about each seat.
 * @param {{view: TableView, controls: (seat: number) => import("../lib/ui.js").Children}} props
 */
export function Seats({ view, controls }) {
  return html`
    <ol class="plain seats">
      ${view.seats.map(
        ({ name, open, invited }, seat) => html`
          <li key=${seat} class=${classes(open && "open", invited && "invited")}>
            <${Piece} name=${open ? "bee-ghost" : `bee-${seat}`} />
            <span class="seat-words">
              <b><bdi>${name ?? t("lobby.seat.open")}</bdi></b>
              <span class="muted">${describe(view, seat)}</span>
            </span>
            ${controls(seat)}
          </li>
        `,
      )}
    </ol>
    ${view.spectators > 0 && html`<p class="muted">${t("lobby.spectators", { count: view.spectators })}</p>`}
  `;
}
