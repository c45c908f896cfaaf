import { t } from "../lib/i18n.js";
import { report } from "../lib/toasts.js";
import { html } from "../lib/ui.js";

/**
 * The one thing about the company, rather than the game, that this device should know now.
 * @param {import("./connection.js").TableView} view
 * @param {import("./connection.js").Connection} connection
 */
export function tableNotice({ seats, yours, position, can_stand_in }, connection) {
  if (position?.step === "over") return null;
  /** @type {(text: string | false, seat: number, label: string, method: string) => import("../lib/ui.js").Children} */
  const offer = (text, seat, label, method) => html`
    ${text && html`<span>${t(text, { name: seats[seat].name ?? "" })}</span>`}
    <button class="button" onClick=${() => connection.change(method, `seats/${seat}/stand-in`).catch(report)}>
      ${t(label)}
    </button>
  `;
  const replaced = yours.find((seat) => seats[seat].stand_in);
  if (replaced !== undefined) return offer("lobby.notice.stand_in", replaced, "lobby.take_back", "DELETE");
  const awaited = can_stand_in.find((seat) => position?.to_move.includes(seat) && !yours.includes(seat));
  if (awaited !== undefined) {
    return offer(Boolean(seats[awaited].present) && "lobby.notice.slow", awaited, "lobby.hand_to_bot", "POST");
  }
  return yours.length ? null : html`<span>${t("lobby.notice.watching")}</span>`;
}
