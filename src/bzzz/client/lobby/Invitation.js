import { useFetched } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { html } from "../lib/ui.js";
import { SharedLink, WifiOffer } from "./SharedLink.js";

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
