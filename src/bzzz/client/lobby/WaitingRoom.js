import { build } from "../boot.js";
import { SeatHelp } from "../device/DeviceDialog.js";
import { useAction } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Page } from "../lib/Page.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { load, save } from "../lib/storage.js";
import { timeLeft, useSecondsUntil } from "../lib/time.js";
import { html, useState } from "../lib/ui.js";
import { useNoReload } from "../lib/upgrade.js";
import { addressOf } from "../lib/router.js";
import { NameInput } from "../lib/inputs.js";
import { Invitation } from "./SharedLink.js";
import { NotificationSwitch } from "./notifications.js";
import { takeSeat } from "./seatRequests.js";
import { Series } from "./Series.js";
import { TableTerms } from "./Terms.js";
import { WaitingSeats } from "./WaitingSeats.js";
import { chosenBot } from "./levels.js";

/** @typedef {{view: import("./connection.js").TableView, connection: import("./connection.js").Connection}} AtTable */
/** @typedef {import("./rematch.js").KeptSeats} KeptSeats */

/** @param {AtTable & {online: boolean, kept: KeptSeats}} props */
export function WaitingRoom({ view, online, connection, kept }) {
  const [helping, setHelping] = useState(false);
  const seated = view.yours.length > 0;
  const open = view.seats.filter((seat) => seat.open).length;
  const names = view.seats.flatMap(({ invited, name }) => (invited && name) || []);
  const title = view.previous ? "lobby.rematch" : seated || view.host ? "lobby.waiting_room" : "lobby.invited";
  const awaited = open ? t("lobby.waiting_for", { count: open }) : t("lobby.rematch.waiting_for", { names });
  const inviting = (seated || view.host) && !build.site;
  const stranger = !(seated || view.host || view.freed || kept.freed || kept.seats.length || build.site);

  return html`
    <${Page} title=${t(title)} class="waiting-room">
      <${Piece} name="sky" class="page-sky" />
      ${!online && html`<p class="note bad" role="alert">${t("lobby.offline")}</p>`}
      ${view.plays_on && html`<p class="note">${t("lobby.plays_on", { round: view.plays_on })}</p>`}
      ${(view.freed || kept.freed) && view.previous && html`<p class="note">${t("error.seat_freed")}</p>`}
      <div class="columns">
        <div class="stack">
          <section class="card stack" aria-label=${t("lobby.terms")}>
            <${TableTerms} view=${view} connection=${connection} />
            ${
              kept.seats.length > 0
                ? html`<${RematchOffer} view=${view} kept=${kept} />`
                : !seated && open > 0 && html`<${JoinForm} view=${view} connection=${connection} />`
            }
            ${
              stranger &&
              html`<button class="button quiet" onClick=${() => setHelping(true)}>${t("lobby.seat_help.ask")}</button>`
            }
          </section>
          ${inviting && open > 0 && html`<${Invite} connection=${connection} />`}
        </div>
        <section class="card stack">
          <h2 aria-live="polite">${awaited}</h2>
          ${!seated && !open && !kept.seats.length && html`<p class="note">${t("lobby.rematch.watching")}</p>`}
          <${WaitingSeats} view=${view} connection=${connection} />
          <p class="muted">${t(open ? "lobby.starts_when_full" : "lobby.rematch.starts")}</p>
          ${view.can_start_at !== null && html`<${Start} at=${view.can_start_at} connection=${connection} />`}
          ${
            seated &&
            open > 0 &&
            html`
              <details>
                <summary>${t("lobby.add_person")}</summary><${JoinForm} view=${view} connection=${connection} />
              </details>
            `
          }
          <${Series} view=${view} />
          ${seated && !build.site && html`<${NotificationSwitch} />`}
          <a class="button quiet" href=${addressOf(`rules?table=${view.id}`)} target="_blank">
            <${Icon} name="book" />${t("lobby.read_meanwhile")}
          </a>
        </section>
        ${inviting && !open && html`<${Invite} connection=${connection} />`}
      </div>
      ${helping && html`<${SeatHelp} view=${view} onClose=${() => setHelping(false)} />`}
    <//>
  `;
}

/** @param {Pick<AtTable, "connection">} props */
const Invite = ({ connection }) => html`
  <section class="card stack"><h2>${t("lobby.invite")}</h2><${Invitation} connection=${connection} /></section>
`;

/** @param {Pick<AtTable, "connection"> & {at: number}} props */
function Start({ at, connection }) {
  const seconds = useSecondsUntil(at);
  const { run, error } = useAction();
  if (seconds) return html`<p class="muted">${t("lobby.start_in", { time: timeLeft(seconds) })}</p>`;
  return html`
    <button class="button" onClick=${() => run(() => connection.change("POST", "start", { bot: chosenBot() }))}>
      ${t("lobby.start_without")}
    </button>
    <${ErrorMessage} error=${error} />
  `;
}

/** @param {Pick<AtTable, "view"> & {kept: KeptSeats}} props */
function RematchOffer({ view, kept }) {
  const { run, busy, error } = useAction();
  const seats = kept.seats.map((seat) => view.seats[seat]);
  const declined = seats.every(({ stand_in, invited }) => stand_in && !invited);
  const names = seats.map(({ name }) => name ?? "");
  const last =
    view.host && view.seats.every(({ open, invited }, seat) => !open && (!invited || kept.seats.includes(seat)));
  return html`
    <div class="stack" aria-busy=${busy}>
      <p>${t(declined ? "lobby.rematch.declined" : "lobby.rematch.kept", { count: names.length, names })}</p>
      <${ErrorMessage} error=${error} />
      <button class="button primary large" onClick=${() => run(kept.join)}>
        ${t(last ? "lobby.start" : "table.button.join_rematch")}
      </button>
      ${
        !declined &&
        !build.site &&
        html`<button class="button" onClick=${() => run(kept.decline)}>${t("lobby.rematch.decline")}</button>`
      }
    </div>
  `;
}

/** @param {AtTable} props */
function JoinForm({ view, connection }) {
  const first = view.yours.length === 0;
  const [name, setName] = useState(first ? load("name", "") : "");
  useNoReload(name && name !== load("name", ""));
  const { run, busy, error } = useAction();
  /** @param {Event} event */
  const join = (event) => {
    event.preventDefault();
    const sit = async () => {
      await takeSeat(view.id, "join", { name: name.trim() });
      if (first) save("name", name.trim());
      // Emptied before another tap can count, so that a slow double tap takes no second seat.
      setName("");
    };
    run(() => connection.takeSeat(sit));
  };
  return html`
    <form class="stack" onSubmit=${join} aria-busy=${busy}>
      <label class="field">
        ${t(first ? "lobby.your_name" : "lobby.their_name")}<${NameInput} required value=${name} onChange=${setName} />
      </label>
      <${ErrorMessage} error=${error} />
      <button class=${first ? "button primary large" : "button"}>${t("lobby.join")}</button>
      ${first && html`<p class="muted">${t("lobby.or_watch")}</p>`}
    </form>
  `;
}
