import { build } from "../boot.js";
import { get } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { Confirm, Dialog } from "../lib/Dialog.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { load } from "../lib/storage.js";
import { toast } from "../lib/toasts.js";
import { html, useState } from "../lib/ui.js";
import { SharedLink, WifiOffer } from "../lobby/SharedLink.js";
import { useStore } from "../lib/store.js";
import { keyChanges, unstoredGames } from "../lobby/savedGames.js";
import { OpenBackup, SaveBackup } from "./backup.js";
import { endOwnLink, ownLink } from "./deviceLink.js";
import { followLink } from "./links.js";
import { seatsAtRisk } from "./recovery.js";

/**
 * Offers the way from this device to another, and from another to this one.
 * @param {{onClose: () => void}} props
 */
export function DeviceDialog({ onClose }) {
  return html`
    <${Dialog} title=${t("device.title")} onClose=${onClose}>
      ${build.site ? html`<p>${t("device.file.help")}</p><${SaveBackup} />` : html`<${OwnLink} />`}
      <${OpenBackup} />
      <${PasteLink} />
    <//>
  `;
}

/**
 * Tells somebody who has a seat, but in another browser, how to get it here.
 * @param {{view: import("../lib/types.js").View, onClose: () => void}} props
 */
export function SeatHelp({ view, onClose }) {
  return html`
    <${Dialog} title=${t("lobby.seat_help.title")} onClose=${onClose}>
      <p>${t("lobby.seat_help.why")}</p>
      <p>${t("lobby.seat_help.link")}</p>
      <p>${t(view.position ? "lobby.seat_help.lost" : "lobby.seat_help.lost_waiting")}</p>
      <${PasteLink} onOpened=${onClose} />
    <//>
  `;
}

/** @param {{onOpened?: () => void}} props */
function PasteLink({ onOpened }) {
  const [text, setText] = useState("");
  const [wrong, setWrong] = useState(false);
  /** @param {Event} event */
  const open = (event) => {
    event.preventDefault();
    const followed = followLink(text);
    setWrong(!followed);
    if (followed) onOpened?.();
  };
  /** @param {{currentTarget: HTMLInputElement}} event */
  const typed = (event) => setText(event.currentTarget.value);
  return html`
    <form class="stack paste-link" onSubmit=${open}>
      <div class="beside">
        <label class="field">
          ${t("device.paste")}
          <input type="text" inputmode="url" autocomplete="off" autocapitalize="none" enterkeyhint="go" required
            aria-invalid=${wrong} value=${text} onInput=${typed} />
        </label>
        <button class="button">${t("device.open")}</button>
      </div>
      ${wrong && html`<p class="note bad" role="alert">${t("device.not_a_link")}</p>`}
    </form>
  `;
}

/** @param {{onClose: () => void}} props */
export function OwnLinkDialog({ onClose }) {
  return html`<${Dialog} title=${t("device.title")} onClose=${onClose}><${OwnLink} shown /><//>`;
}

/**
 * Offers this device's link. It opens every seat here, so it is neither made nor shown until it is asked for.
 * @param {{shown?: boolean}} props
 */
export function OwnLink({ shown = false }) {
  const [asked, setAsked] = useState(shown);
  const show = html`
    <button class="button primary" onClick=${() => setAsked(true)}><${Icon} name="link" />${t("device.show")}</button>
  `;
  const [, redraw] = useState({});
  const ended = () => {
    setAsked(false);
    redraw({});
  };
  return html`
    <p>${t("device.help")}</p>
    ${asked ? html`<${ShownLink} />` : show}
    ${(asked || load("device", "")) && html`<${EndLink} onEnded=${ended} />`}
  `;
}

/** @param {{onEnded: () => void}} props */
function EndLink({ onEnded }) {
  const [confirming, setConfirming] = useState(false);
  const { run, error } = useAction();
  const end = async () => {
    setConfirming(false);
    await endOwnLink();
    toast(t("device.ended"));
    onEnded();
  };
  return html`
    <button class="button" onClick=${() => setConfirming(true)}>${t("device.end")}</button>
    <${ErrorMessage} error=${error} />
    ${
      confirming &&
      html`
        <${Confirm} title=${t("device.end_title")} yes=${t("device.end_yes")} onYes=${() => run(end)}
          onClose=${() => setConfirming(false)}>${t("device.end_help")}<//>
      `
    }
  `;
}

function ShownLink() {
  const { value, error, again } = useFetched(() => Promise.all([ownLink(), get("api/server")]), []);
  if (error)
    return html`<${ErrorMessage} error=${error} /><button class="button" onClick=${again}>${t("app.retry")}</button>`;
  if (!value) return html`<p role="status">${t("app.loading")}</p>`;
  const [{ url, qr }, { can_open }] = value;
  // Until the server is opened to the network, the link names this computer alone and no phone could follow its code.
  return html`
    <${SharedLink} url=${url} qr=${can_open ? null : qr} />
    ${can_open && html`<p>${t("device.only_here")}</p><${WifiOffer} class="button" onOpened=${again} />`}
  `;
}

/** Says, once for each game, that the browser would keep neither its key nor the cookie. */
export function StorageWarning() {
  useStore(keyChanges);
  const [warned, setWarned] = useState(/** @type {string[]} */ ([]));
  const atRisk = useStore(seatsAtRisk) ? unstoredGames() : [];
  if (atRisk.every((id) => warned.includes(id))) return null;
  return html`
    <${Dialog} title=${t("device.unstored_title")} onClose=${() => setWarned(atRisk)}>
      <p class="note bad">${t("device.unstored")}</p>
      <${OwnLink} />
    <//>
  `;
}
