import { get, post, request } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { report, toast } from "../lib/toasts.js";
import { html, useRef } from "../lib/ui.js";

/** @param {{url: string, qr: string | null}} props */
export function SharedLink({ url, qr }) {
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  const select = () => box.current?.select();
  const copy = async () => {
    select();
    try {
      await navigator.clipboard.writeText(url);
    } catch {
      // Plain http has no clipboard, but still has the old command.
      if (!document.execCommand("copy")) return toast(t("lobby.copy_by_hand"));
    }
    toast(t("lobby.copied"));
  };
  // Dismissing the share sheet counts as a failure, and is none.
  const share = () => navigator.share({ url }).catch(() => {});
  return html`
    ${qr && html`<img class="qr" src=${qr} alt=${t("lobby.qr")} />`}
    <input type="text" readonly ref=${box} value=${url} aria-label=${t("lobby.link")} onFocus=${select} />
    <div class="row even">
      <button type="button" class="button primary" onClick=${copy}><${Icon} name="copy" />${t("lobby.copy")}</button>
      ${
        "share" in navigator &&
        html`
          <button type="button" class="button" onClick=${share}><${Icon} name="link" />${t("lobby.share")}</button>
        `
      }
    </div>
  `;
}

/** Offers the owner of a server that is open to the Wi-Fi to close it again. */
export function CloseWifi() {
  const { value: server, again } = useFetched(() => get("api/server"), []);
  const { run } = useAction();
  const close = async () => {
    await request("DELETE", "api/wifi");
    toast(t("lobby.wifi_closed"));
    again();
  };
  if (!server?.can_close) return null;
  return html`
    <button class="button" onClick=${() => run(() => close().catch(report))}>
      <${Icon} name="wifi" />${t("lobby.close_wifi")}
    </button>
  `;
}

/** @param {{class: string, onOpened: () => void}} props */
export function WifiOffer({ class: name, onOpened }) {
  const { run, error } = useAction();
  return html`
    <button class=${name} onClick=${() => run(() => post("api/wifi").then(onOpened))}>
      <${Icon} name="wifi" />${t("lobby.open_wifi")}
    </button>
    <p class="muted">${t("lobby.open_wifi_help")}</p>
    <${ErrorMessage} error=${error} />
  `;
}

/** @typedef {import("./connection.js").Connection} Connection */

/**
 * Shows the invitation to the table or, given a `seat`, the link that moves that seat.
 * @param {{connection: Connection, seat?: number}} props
 */
export function Invitation({ connection, seat }) {
  const { value, error, again } = useFetched(async () => {
    const invitation = await connection.ask("GET", "invitation");
    if (seat === undefined || !invitation.url) return invitation;
    return { ...invitation, others: [], ...(await connection.ask("POST", "links", { seat })) };
  }, [connection, seat]);
  if (!value)
    return error
      ? html`<${ErrorMessage} error=${error} /><button class="button" onClick=${again}>${t("app.retry")}</button>`
      : null;

  const { url, qr, others, can_open } = value;
  return html`
    ${
      url
        ? html`<${SharedLink} url=${url} qr=${qr} />`
        : html`<p>${t(can_open ? "lobby.only_here" : "lobby.no_address")}</p>`
    }
    ${can_open && html`<${WifiOffer} class=${url ? "button" : "button primary large"} onOpened=${again} />`}
    ${
      others.length > 0 &&
      html`
        <details>
          <summary>${t("lobby.other_addresses")}</summary>
          <ul class="faults">${others.map((/** @type {string} */ other) => html`<li><code>${other}</code></li>`)}</ul>
        </details>
      `
    }
  `;
}
