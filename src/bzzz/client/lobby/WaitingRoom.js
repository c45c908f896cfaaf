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
import { Chat } from "../table/chat/Chat.js";
import { NameInput } from "../lib/inputs.js";
import { Invitation } from "./SharedLink.js";
import { NotificationSwitch } from "./notifications.js";
import { takeSeat } from "./seatRequests.js";
import { rulesetTitle } from "./RulesetPicker.js";
import { WaitingSeats } from "./WaitingSeats.js";
import { duration } from "./labels.js";
import { chosenBot } from "./levels.js";

/** @typedef {{view: import("./connection.js").TableView, connection: import("./connection.js").Connection}} AtTable */
/** @typedef {import("./rematch.js").KeptSeats} KeptSeats */

/**
 * @param {AtTable & {online: boolean, kept: KeptSeats, chat: import("../table/chat/useChat.js").ChatState | null}}
 *   props
 */
export function WaitingRoom({ view, online, connection, kept, chat }) {
  const seated = view.yours.length > 0;
  const open = view.seats.filter((seat) => seat.open).length;
  const names = view.seats.flatMap(({ invited, name }) => (invited && name) || []);
  const title = view.previous ? "lobby.rematch" : seated || view.host ? "lobby.waiting_room" : "lobby.invited";
  const awaited = open ? t("lobby.waiting_for", { count: open }) : t("lobby.rematch.waiting_for", { names });

  return html`
    <${Page} title=${t(title)} class="waiting-room">
      <${Piece} name="sky" class="page-sky" />
      ${!online && html`<p class="note bad" role="alert">${t("lobby.offline")}</p>`}
      ${view.plays_on && html`<p class="note">${t("lobby.plays_on", { round: view.plays_on })}</p>`}
      <div class="columns">
        ${
          kept.seats.length > 0
            ? html`<${RematchOffer} view=${view} kept=${kept} />`
            : !seated &&
              open > 0 &&
              html`<section class="card"><${JoinForm} view=${view} connection=${connection} /></section>`
        }
        ${!view.previous && (seated || view.host) && html`<${Invite} connection=${connection} />`}
        <section class="card stack">
          <h2 aria-live="polite">${awaited}</h2>
          ${!seated && !open && !kept.seats.length && html`<p class="note">${t("lobby.rematch.watching")}</p>`}
          <${WaitingSeats} view=${view} connection=${connection} />
          <p class="muted">${t(open ? "lobby.starts_when_full" : "lobby.rematch.starts")} ${terms(view)}</p>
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
          ${seated && html`<${NotificationSwitch} />`}
          <a class="button quiet" href=${addressOf(`rules?table=${view.id}`)} target="_blank">
            <${Icon} name="book" />${t("lobby.read_meanwhile")}
          </a>
        </section>
        ${chat && html`<div class="card stack"><h2>${t("table.chat")}</h2><${Chat} view=${view} chat=${chat} /></div>`}
        ${view.previous && seated && !kept.seats.length && html`<${Invite} connection=${connection} />`}
      </div>
    <//>
  `;
}

/** @param {Pick<AtTable, "connection">} props */
const Invite = ({ connection }) => html`
  <section class="card stack"><h2>${t("lobby.invite")}</h2><${Invitation} connection=${connection} /></section>
`;

/** @param {AtTable["view"]} view */
function terms({ ruleset, clock, hints }) {
  const sentences = [t("lobby.terms.ruleset", { name: rulesetTitle(ruleset) })];
  if (clock) sentences.push(t("lobby.terms.clock", { time: duration(clock) }));
  if (hints) sentences.push(t("lobby.terms.hints"));
  return sentences.join(" ");
}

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
  return html`
    <section class="card stack" aria-busy=${busy}>
      <p>${t(declined ? "lobby.rematch.declined" : "lobby.rematch.kept", { count: names.length, names })}</p>
      <${ErrorMessage} error=${error} />
      <button class="button primary large" onClick=${() => run(kept.join)}>${t("table.button.join_rematch")}</button>
      ${
        !declined &&
        html`<button class="button" onClick=${() => run(kept.decline)}>${t("lobby.rematch.decline")}</button>`
      }
    </section>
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
