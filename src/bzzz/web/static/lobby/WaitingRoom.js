import { useAction } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Page } from "../lib/Page.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { load, save } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { Invitation } from "./Invitation.js";
import { NameInput } from "./NameInput.js";
import { NotificationSwitch } from "./notifications.js";
import { takeSeat } from "./seatRequests.js";
import { rulesetTitle } from "./RulesetPicker.js";
import { Seats } from "./Seats.js";
import { duration, useBotOptions } from "./labels.js";

/** @typedef {{view: import("./connection.js").TableView, connection: import("./connection.js").Connection}} AtTable */

/** @param {AtTable & {online: boolean}} props */
export function WaitingRoom({ view, online, connection }) {
  const [filling, setFilling] = useState(/** @type {number | null} */ (null));
  const { run, error } = useAction();
  const bots = useBotOptions();
  const seated = view.yours.length > 0;
  const open = view.seats.filter((seat) => seat.open).length;

  /** @type {(seat: number, body: object) => void} */
  const setSeat = (seat, body) => {
    setFilling(null);
    run(() => connection.change("PUT", `seats/${seat}`, body));
  };
  /** @param {number} seat */
  const controls = (seat) => {
    const { open, name } = view.seats[seat];
    if (!view.host) return null;
    return open
      ? html`
        <button class="button" onClick=${() => setFilling(seat)}><${Icon} name="bot" />${t("lobby.add_bot")}</button>
      `
      : html`
        <button
          class="button quiet round"
          aria-label=${t("lobby.free_seat", { name: name ?? "" })}
          onClick=${() => setSeat(seat, { open: true })}
        >
          <${Icon} name="close" />
        </button>
      `;
  };

  return html`
    <${Page} title=${t(seated || view.host ? "lobby.waiting_room" : "lobby.invited")} class="waiting-room">
      <${Piece} name="sky" class="page-sky" />
      ${!online && html`<p class="note bad" role="alert">${t("lobby.offline")}</p>`}
      <div class="columns">
        ${!seated && html`<section class="card"><${JoinForm} view=${view} connection=${connection} /></section>`}
        ${
          (seated || view.host) &&
          html`
            <section class="card stack">
              <h2>${t("lobby.invite")}</h2><${Invitation} connection=${connection} />
            </section>
          `
        }
        <section class="card stack">
          <h2 aria-live="polite">${t("lobby.waiting_for", { count: open })}</h2>
          <${Seats} view=${view} controls=${controls} />
          <${ErrorMessage} error=${error} />
          <p class="muted">${t("lobby.starts_when_full")} ${terms(view)}</p>
          ${
            seated &&
            html`
              <details>
                <summary>${t("lobby.add_person")}</summary><${JoinForm} view=${view} connection=${connection} />
              </details>
              <${NotificationSwitch} />
            `
          }
          <a class="button quiet" href="rules?table=${view.id}" target="_blank">
            <${Icon} name="book" />${t("lobby.read_meanwhile")}
          </a>
        </section>
      </div>
      ${
        filling !== null &&
        html`
          <${Dialog} title=${t("lobby.which_bot")} onClose=${() => setFilling(null)}>
            ${bots.map(
              ([bot, label]) => html`
                <button class="button" onClick=${() => setSeat(filling, { bot })}>${label}</button>
              `,
            )}
          <//>
        `
      }
    <//>
  `;
}

/** @param {AtTable["view"]} view */
function terms({ ruleset, clock, hints }) {
  const sentences = [t("lobby.terms.ruleset", { name: rulesetTitle(ruleset) })];
  if (clock) sentences.push(t("lobby.terms.clock", { time: duration(clock) }));
  if (hints) sentences.push(t("lobby.terms.hints"));
  return sentences.join(" ");
}

/** @param {AtTable} props */
function JoinForm({ view, connection }) {
  const first = view.yours.length === 0;
  const [name, setName] = useState(first ? load("name", "") : "");
  const { run, busy, error } = useAction();
  /** @param {Event} event */
  const join = (event) => {
    event.preventDefault();
    run(async () => {
      await takeSeat(view.id, "join", { name: name.trim() });
      if (first) save("name", name.trim());
      // Emptied before another tap can count, so that a slow double tap takes no second seat.
      setName("");
      connection.open();
    });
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
