// This module shows the table's chat: what has been said, the one-tap phrases, and a line to write on.
import { useAction } from "../../lib/async.js";
import { t } from "../../lib/i18n.js";
import { Icon } from "../../lib/Icon.js";
import { Select } from "../../lib/inputs.js";
import { Piece } from "../../lib/Piece.js";
import { tab } from "../../lib/storage.js";
import { report } from "../../lib/toasts.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { useNoReload } from "../../lib/upgrade.js";
import { wordsOf } from "./useChat.js";

const PHRASES = ["hello", "deal", "too_much", "trust_me", "thanks", "oops", "back_soon", "good_game"];
const SHOWN = 200;
/** Whoever has scrolled further back than this is reading, and is left there. */
const NEAR_THE_END_PX = 40;

/** @typedef {import("./useChat.js").ChatState} ChatState */

/** @param {{view: import("../../lib/types.js").View, chat: ChatState, onClose?: () => void}} props */
export function Chat({ view, chat, onClose }) {
  const [chosen, choose] = useState(view.guide?.[0]?.seat ?? -1);
  const seat = view.yours.includes(chosen) ? chosen : view.yours[0];
  // It outlasts the panel, which closes when the game starts.
  const typed = () => tab.load(`typed:${view.id}`, "");
  const [draft, setDraft] = useState(typed);
  /** @param {string} text */
  const type = (text) => {
    tab.save(`typed:${view.id}`, text);
    setDraft(text);
  };
  useNoReload(draft);
  const { run, busy } = useAction();
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  // On a low screen it opens below the table.
  useLayoutEffect(() => void (onClose && panel.current?.scrollIntoView({ block: "nearest" })), []);
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    const text = typed();
    // What was typed while it went is the start of the next message.
    const clear = () => typed().startsWith(text) && type(typed().slice(text.length));
    if (text.trim()) run(() => chat.say({ seat, text }).then(clear, report));
  };
  const phrases = PHRASES.map(
    (phrase) => html`
      <button type="button" class="button" onClick=${() => run(() => chat.say({ seat, phrase }).catch(report))}>
        ${t(`chat.phrase.${phrase}`)}
      </button>
    `,
  );
  return html`
    <section
      class="chat"
      ref=${panel}
      aria-label=${t("table.chat")}
      onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Escape" && onClose?.()}
    >
      <${Messages} chat=${chat} />
      <div class="chat-phrases" aria-busy=${busy}>${phrases}</div>
      <form onSubmit=${submit} aria-busy=${busy}>
        ${
          view.yours.length > 1 &&
          html`
            <${Select}
              label=${t("table.chat.speaker")}
              options=${view.yours.map((each) => [String(each), view.seats[each].name])}
              value=${String(seat)}
              onChange=${(/** @type {string} */ value) => choose(Number(value))}
            />
          `
        }
        <input
          type="text" dir="auto" autocomplete="off" enterkeyhint="send" value=${draft}
          aria-label=${t("table.chat.message")} placeholder=${t("table.chat.message")}
          onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => type(event.currentTarget.value)}
        />
        <button class="button primary round" aria-label=${t("table.chat.send")}><${Icon} name="next" /></button>
        <button
          type="button" class="button quiet round" aria-pressed=${chat.muted} onClick=${chat.toggleMuted}
          aria-label=${t("table.chat.mute")} title=${t("table.chat.mute")}
        >
          <${Icon} name=${chat.muted ? "mute" : "sound"} />
        </button>
      </form>
    </section>
  `;
}

/** @param {{chat: ChatState}} props */
function Messages({ chat: { messages, muted, markRead } }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) ref.current?.scrollTo(0, ref.current.scrollHeight);
    markRead();
  }, [messages]);
  /** @param {{currentTarget: HTMLElement}} event */
  const scrolled = ({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
    following.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
  };
  const lines = messages.slice(-SHOWN).map(
    (message) => html`
      <p key=${message.number} class="chat-line">
        <${Piece} name="bee-${message.seat}" /><b><bdi>${message.name}</bdi></b> <bdi>${wordsOf(message)}</bdi>
      </p>
    `,
  );
  return html`
    <div
      class="chat-log" role="log" tabindex="0" ref=${ref} onScroll=${scrolled}
      aria-label=${t("table.chat.messages")} aria-live=${muted ? "off" : "polite"}
    >
      <p class="chat-limits">${t("table.chat.limits")}</p>
      ${lines}
    </div>
  `;
}
