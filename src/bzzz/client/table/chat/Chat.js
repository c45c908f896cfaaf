// This module shows the table's chat: what has been said, the one-tap phrases, and a line to write on.
import { useAction } from "../../lib/async.js";
import { language, t } from "../../lib/i18n.js";
import { Icon } from "../../lib/Icon.js";
import { Select } from "../../lib/inputs.js";
import { Piece } from "../../lib/Piece.js";
import { tab } from "../../lib/storage.js";
import { report, toast } from "../../lib/toasts.js";
import { now } from "../../lib/time.js";
import { classes, html, useEffect, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { useNoReload } from "../../lib/upgrade.js";
import { RECENT_SECONDS } from "./Speech.js";
import { WIDE, speakerOf, wordsOf } from "./useChat.js";

const PHRASES = ["hello", "deal", "too_much", "trust_me", "thanks", "oops", "back_soon", "good_game"];
const SHOWN = 200;
/** Whoever has scrolled further back than this is reading, and is left there. */
const NEAR_THE_END_PX = 40;
/** The time is shown before a message that follows so many seconds of silence. */
const QUIET_SECONDS = 300;

/** @typedef {import("./useChat.js").ChatState} ChatState */
/** @typedef {import("../../lib/types.js").ChatMessage} ChatMessage */
/** @typedef {{view: import("../../lobby/connection.js").TableView, chat: ChatState}} Props */

/** @param {Props} props */
export function Chat({ view, chat }) {
  const [chosen, choose] = useState(view.guide?.[0]?.seat ?? -1);
  const seat = view.yours.includes(chosen) ? chosen : view.yours[0];
  // It outlasts the panel, and follows its writer into a rematch.
  const typed = () => tab.load(`typed:${view.series.id}`, "");
  const [draft, setDraft] = useState(typed);
  /** @param {string} text */
  const type = (text) => {
    tab.save(`typed:${view.series.id}`, text);
    setDraft(text);
  };
  useNoReload(draft);
  const { run, busy } = useAction();
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  const playing = view.position !== null;
  const close = () => {
    chat.toggle();
    /** @type {HTMLElement | null} */ (document.querySelector("[data-tool=chat]"))?.focus();
  };
  useVisibleHeight(panel);
  useBackButton(playing && !WIDE.matches ? close : null);
  // A phone's keyboard would hide half of what there is to read.
  useLayoutEffect(() => {
    if (playing) panel.current?.querySelector(matchMedia("(hover: hover)").matches ? "input" : "div")?.focus();
  }, []);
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
      onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Escape" && playing && close()}
    >
      <header>
        <h2>${t("table.chat")}</h2>
        <p class="chat-call" role="status">
          ${
            playing &&
            view.awaited &&
            html`
              <button class="button primary" onClick=${close}>
                ${t(view.vote ? "table.chat.vote" : "table.chat.turn")}
              </button>
            `
          }
        </p>
        <button
          class="button quiet round" aria-pressed=${chat.muted} onClick=${chat.toggleMuted}
          aria-label=${t("table.chat.mute")} title=${t("table.chat.mute")}
        >
          <${Icon} name=${chat.muted ? "mute" : "sound"} />
        </button>
        ${
          playing &&
          html`
            <button class="button quiet round" aria-label=${t("table.chat.close")} onClick=${close}>
              <${Icon} name="close" />
            </button>
          `
        }
      </header>
      <${Messages} view=${view} chat=${chat} />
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
        <button class="button primary round" aria-label=${t("table.chat.send")} onMouseDown=${keepFocus}>
          <${Icon} name="next" />
        </button>
      </form>
    </section>
  `;
}

/** @param {Event} event of a press that must not put a phone's keyboard away */
const keepFocus = (event) => event.preventDefault();

/**
 * Tells the styles what part of the screen a phone's keyboard leaves.
 * @param {{current: HTMLElement | null}} panel
 */
function useVisibleHeight(panel) {
  useLayoutEffect(() => {
    const seen = visualViewport;
    if (!seen) return;
    const measure = () => {
      const covered = seen.scale === 1 ? innerHeight - seen.height : 0;
      panel.current?.style.setProperty("--above", `${covered && seen.offsetTop}px`);
      panel.current?.style.setProperty("--below", `${covered && covered - seen.offsetTop}px`);
    };
    for (const event of ["resize", "scroll"]) seen.addEventListener(event, measure);
    return () => {
      for (const event of ["resize", "scroll"]) seen.removeEventListener(event, measure);
    };
  }, []);
}

/** @param {(() => void) | null} onBack is called for Android's back button, instead of leaving the table */
function useBackButton(onBack) {
  useEffect(() => {
    const Watcher = Reflect.get(window, "CloseWatcher");
    const watcher = onBack && Watcher && Object.assign(new Watcher(), { onclose: onBack });
    return () => watcher?.destroy();
  }, [Boolean(onBack)]);
}

/** @type {(message: ChatMessage, before: ChatMessage | undefined) => string} */
function heading({ at, game = 1 }, before) {
  const date = new Date(at * 1000);
  const today = date.toDateString() === new Date().toDateString();
  const time = date.toLocaleString(language.value, { timeStyle: "short", dateStyle: today ? undefined : "medium" });
  if (game > (before?.game ?? 1)) return `${t("table.chat.game", { number: game })} · ${time}`;
  return !before || at - before.at > QUIET_SECONDS ? time : "";
}

/** @param {Props} props */
function Messages({ view, chat: { messages, muted, markRead } }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const following = useRef(true);
  const height = useRef(0);
  const [behind, setBehind] = useState(false);
  const toTheEnd = () => ref.current?.scrollTo(0, ref.current.scrollHeight);
  /** @param {ChatMessage} message */
  const isOwn = (message) => view.yours.includes(speakerOf(message, view));
  useLayoutEffect(() => {
    const latest = messages.at(-1);
    if (following.current || (latest && isOwn(latest))) toTheEnd();
    else setBehind(true);
    // On a phone, the waiting room's chat may be far below what is in view.
    const unseen = (ref.current?.getBoundingClientRect().top ?? 0) > innerHeight;
    if (unseen && !muted && latest && !isOwn(latest) && now() - latest.at < RECENT_SECONDS)
      toast(t("push.chat", { name: latest.name, text: latest.text ?? t(`chat.phrase.${latest.phrase}`) }));
    if (!unseen) markRead();
  }, [messages]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => {
      height.current = target.clientHeight;
      if (following.current) toTheEnd();
    });
    observer.observe(/** @type {HTMLElement} */ (ref.current));
    return () => observer.disconnect();
  }, []);
  /** @param {{currentTarget: HTMLElement}} event */
  const scrolled = ({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
    if (clientHeight !== height.current) return; // a keyboard or a turn of the screen has moved it
    following.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
    if (following.current) setBehind(false);
  };
  const lines = messages.slice(-SHOWN).map((message, place, shown) => {
    const [seat, before] = [speakerOf(message, view), heading(message, shown[place - 1])];
    return html`
      <div key=${message.number}>
        ${before && html`<p class="chat-time">${before}</p>`}
        <p class=${classes("chat-line", isOwn(message) && "own")}>
          <${Piece} name="bee-${seat < 0 ? "ghost" : seat}" /><b><bdi>${message.name}</bdi></b>
          ${" "}<bdi>${wordsOf(message)}</bdi>
        </p>
      </div>
    `;
  });
  return html`
    <div
      class="chat-log" role="log" tabindex="0" ref=${ref} onScroll=${scrolled}
      aria-label=${t("table.chat.messages")} aria-live=${muted ? "off" : "polite"}
    >
      <p class="chat-limits">${t("table.chat.limits")}</p>
      ${lines}
    </div>
    ${behind && html`<button class="button chat-newer" onClick=${toTheEnd}>${t("table.chat.newer")}</button>`}
  `;
}
