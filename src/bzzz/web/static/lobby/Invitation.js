// Links for other devices, with their QR codes: one to the table, and a private one to a seat.
import { post } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { toast } from "../lib/toasts.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { html, useRef } from "../lib/ui.js";

/** @typedef {import("./connection.js").Connection} Connection */

/**
 * The invitation to the table or, given a `seat`, the link that moves it. Either needs a server that others can reach.
 * @param {{connection: Connection, seat?: number}} props
 */
export function Invitation({ connection, seat }) {
  const { value, error, again } = useFetched(async () => {
    const invitation = await connection.ask("GET", "invitation");
    if (seat === undefined || !invitation.url) return invitation;
    return { ...invitation, others: [], ...(await connection.ask("POST", "links", { seat })) };
  }, [connection, seat]);
  const opening = useAction();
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
    ${
      can_open &&
      html`
        <button
          class=${url ? "button" : "button primary large"}
          onClick=${() => opening.run(() => post("api/wifi").then(again))}
        >
          <${Icon} name="wifi" />${t("lobby.open_wifi")}
        </button>
        <p class="muted">${t("lobby.open_wifi_help")}</p>
      `
    }
    <${ErrorMessage} error=${opening.error} />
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

/** @param {{url: string, qr: string}} props */
function SharedLink({ url, qr }) {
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
    <img class="qr" src=${qr} alt=${t("lobby.qr")} />
    <input type="text" readonly ref=${box} value=${url} aria-label=${t("lobby.link")} onFocus=${select} />
    <div class="row even">
      <button class="button primary" onClick=${copy}><${Icon} name="copy" />${t("lobby.copy")}</button>
      ${
        "share" in navigator &&
        html`
          <button class="button" onClick=${share}><${Icon} name="link" />${t("lobby.share")}</button>
        `
      }
    </div>
  `;
}
