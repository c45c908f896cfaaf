// This module shows what the table's menu holds besides the game's own settings.
import { build } from "../boot.js";
import { OwnLinkDialog, SeatHelp } from "../device/DeviceDialog.js";
import { NeedsServer } from "../device/site.js";
import { useAction } from "../lib/async.js";
import { Confirm, Dialog } from "../lib/Dialog.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { report } from "../lib/toasts.js";
import { LanguageSwitch } from "../lib/Page.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { addressOf } from "../lib/router.js";
import { Rulebook } from "../rulebook/Rulebook.js";
import { downloadRecord, recordOf } from "./records.js";
import { Invitation } from "./SharedLink.js";
import { NotificationSwitch } from "./notifications.js";
import { Seats } from "./Seats.js";
import { Series } from "./Series.js";
import { useReplaceable } from "./tableNotice.js";

/** @typedef {import("./WaitingRoom.js").AtTable} AtTable */
/** @typedef {import("../lib/types.js").Ruleset} Ruleset */

/** @param {AtTable & {ruleset: Ruleset}} props */
export function TableMenu({ view, ruleset, connection }) {
  const [shown, show] = useState("");
  const close = () => show("");
  const elsewhere = view.seats.some(({ bot }, seat) => !bot && !view.yours.includes(seat));
  /** @param {string} kind */
  const ask = (kind) => {
    // The menu makes way for the vote.
    menu.current?.closest("dialog")?.dispatchEvent(new Event("cancel", { cancelable: true }));
    connection.change("POST", kind).catch(report);
  };
  const menu = useRef(/** @type {HTMLElement | null} */ (null));
  return html`
    ${elsewhere && view.yours.length > 0 && html`<${NotificationSwitch} />`}
    <div class="menu-buttons" ref=${menu}>
      ${
        view.can_ask.includes("pause") &&
        html`<button class="button" onClick=${() => ask("pause")}><${Icon} name="pause" />${t("lobby.pause")}</button>`
      }
      ${
        view.can_ask.includes("end") &&
        html`<button class="button" onClick=${() => show("end")}><${Icon} name="last" />${t("lobby.end")}</button>`
      }
      ${
        view.position?.step === "over" &&
        html`
          <a class="button" href=${addressOf(`replay?table=${view.id}`)}>
            <${Icon} name="play" />${t("review.step_through")}
          </a>
          <button class="button" onClick=${() => recordOf(view.id).then(downloadRecord, report)}>
            <${Icon} name="download" />${t("review.download")}
          </button>
        `
      }
      <button class="button" data-action="rules" onClick=${() => show("rules")}>
        <${Icon} name="book" />${t("lobby.rules")}
      </button>
      <button class="button" onClick=${() => show("company")}><${Icon} name="people" />${t("lobby.players")}</button>
      ${
        !build.site &&
        html`
          <button class="button" onClick=${() => show("invite")}>
            <${Icon} name="eye" />${t("lobby.invite_to_watch")}
          </button>
        `
      }
      <a class="button" href="./"><${Icon} name="home" />${t("app.home")}</a>
      <${LanguageSwitch} />
    </div>
    ${
      shown === "end" &&
      html`
        <${Confirm} title=${t("lobby.end_title")} yes=${t(elsewhere ? "lobby.end_ask" : "lobby.end_yes")}
          onYes=${() => ask("end")} onClose=${close}>
          ${t("lobby.end_help")} ${elsewhere && t("lobby.end_others")}
        <//>
      `
    }
    ${
      shown === "rules" &&
      html`
        <${Dialog} title=${t("lobby.rules")} class="wide" onClose=${close}><${Rulebook} ruleset=${ruleset} /><//>
      `
    }
    ${
      shown === "company" &&
      html`
        <${Dialog} title=${t("lobby.players")} onClose=${close}>
          <${SeatControls} view=${view} connection=${connection} />
        <//>
      `
    }
    ${
      shown === "invite" &&
      html`
        <${Dialog} title=${t("lobby.invite_to_watch")} onClose=${close}>
          <p>${t("lobby.watch_help")}</p>
          <${Invitation} connection=${connection} />
        <//>
      `
    }
  `;
}

/** @param {AtTable} props */
function SeatControls({ view, connection }) {
  const [moving, setMoving] = useState(/** @type {number | null} */ (null));
  const [ownLinkShown, showOwnLink] = useState(false);
  const [helping, setHelping] = useState(false);
  const { run, error } = useAction();
  const replaceable = useReplaceable(view);
  const returning = moving !== null && !view.yours.includes(moving);
  const linked = returning && view.seats[moving].return_link;
  // A link that has been opened or cancelled is not left on show.
  useEffect(() => setMoving(null), [view.yours.join()]);
  useEffect(() => void (linked || setMoving(null)), [linked]);

  /** @param {number} seat */
  const controls = (seat) => {
    const { stand_in } = view.seats[seat];
    const yours = view.yours.includes(seat);
    /** @type {(label: string, onClick: () => void) => import("../lib/ui.js").Children} */
    const button = (label, onClick) => html`<button class="button" onClick=${onClick}>${t(label)}</button>`;
    if ((yours && stand_in) || view.can_reclaim.includes(seat))
      return button("lobby.take_back", () => run(() => connection.takeBack([seat])));
    if (build.site) return null;
    // A seat's own link is for one of several people on this device, who must not take the others' seats along.
    if (yours) return button("lobby.move_seat", () => (view.yours.length > 1 ? setMoving(seat) : showOwnLink(true)));
    const callBot = () => run(() => connection.change("POST", `seats/${seat}/stand-in`));
    if (replaceable.includes(seat)) return button("lobby.hand_to_bot", callBot);
    return view.can_link.includes(seat) && button("lobby.new_link", () => setMoving(seat));
  };
  return html`
    <${Seats} view=${view} controls=${controls} />
    <${ErrorMessage} error=${error} />
    <${Series} view=${view} />
    ${
      !view.yours.length &&
      !build.site &&
      html`<button class="button" onClick=${() => setHelping(true)}>${t("lobby.seat_help.ask")}</button>`
    }
    ${helping && html`<${SeatHelp} view=${view} onClose=${() => setHelping(false)} />`}
    ${build.site && html`<${NeedsServer} what="links" />`}
    ${ownLinkShown && html`<${OwnLinkDialog} onClose=${() => showOwnLink(false)} />`}
    ${
      moving !== null &&
      html`
        <${Dialog}
          title=${t("lobby.move_seat_title", { name: view.seats[moving].name ?? "" })}
          onClose=${() => setMoving(null)}
        >
          <p>${t(returning ? "lobby.new_link_help" : "lobby.move_seat_help")}</p>
          <${Invitation} connection=${connection} seat=${moving} />
        <//>
      `
    }
  `;
}
