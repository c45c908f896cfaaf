import { t } from "../../lib/i18n.js";
import { now, usePassed } from "../../lib/time.js";
import { html, useMemo } from "../../lib/ui.js";
import { Art } from "../sprites.js";
import { wordsOf } from "./useChat.js";

const SHOWN_SECONDS = 7;
/** An older message came with the page, or while the device slept, and only counts as unread. */
export const RECENT_SECONDS = 15;

/**
 * Draws the latest message, for a moment, over its speaker's mat.
 * @param {{message: import("../../lib/types.js").ChatMessage | undefined, players: number, hidden: boolean}} props
 */
export function Speech({ message, players, hidden }) {
  const until = useMemo(
    () => (message && message.seat >= 0 && !hidden && now() - message.at < RECENT_SECONDS ? now() + SHOWN_SECONDS : 0),
    [message?.number],
  );
  const [over] = usePassed([until]);
  return html`
    <div class="speech" role="status" style=${{ "--players": players, "--speaker": message?.seat ?? 0 }}>
      ${
        message &&
        !over &&
        !hidden &&
        html`
          <p key=${message.number}>
            <${Art} name="bee-${message.seat}" />
            <span class="sr-only">${t("table.chat.says", { name: message.name })}</span>
            <bdi>${wordsOf(message)}</bdi>
          </p>
        `
      }
    </div>
  `;
}
