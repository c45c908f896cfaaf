// This module keeps track of whether a table's chat is open or muted, and of what is unread in it.
import { build } from "../../boot.js";
import { syncPush } from "../../device/push.js";
import { t } from "../../lib/i18n.js";
import { load, save, useOtherTabs, useStored } from "../../lib/storage.js";
import { html, useRef, useState } from "../../lib/ui.js";
import { throughText } from "../../lobby/labels.js";

/** @typedef {import("../../lib/types.js").ChatMessage} ChatMessage */
/** @typedef {NonNullable<ReturnType<typeof useChat>>} ChatState */

/**
 * Returns what a message says, after a mark if its seat came through a return link.
 * @param {ChatMessage} message
 */
export const wordsOf = ({ text, phrase, through }) => [
  typeof through === "string" && html`<small class="chat-through">${throughText(through)}</small>`,
  text ?? t(`chat.phrase.${phrase}`),
];

/** On such a screen, the chat is beside the table and hides nothing. */
export const WIDE = matchMedia("(min-width: 1000px) and (min-height: 481px) and (min-aspect-ratio: 6 / 5)");

/**
 * Returns where a message's speaker sits now, or -1. It may have been said at another table of the series.
 * @type {(message: ChatMessage, view: import("../../lib/types.js").View) => number}
 */
export const speakerOf = ({ member, seat }, { seats }) =>
  member ? seats.findIndex((each) => each.member === member) : seat;

/**
 * Returns null unless this device has a seat, and somebody on another could read it.
 * @param {import("../../lobby/connection.js").TableView | null} view
 * @param {ChatMessage[]} messages
 * @param {(message: {seat: number, text?: string, phrase?: string}) => Promise<void>} say
 */
export function useChat(view, messages, say) {
  const [muted, setMuted] = useStored("chat_muted", false);
  const [, redraw] = useState({});
  useOtherTabs(() => redraw({}));
  const panel = useRef({ open: false, waiting: false }).current;
  const waiting = Boolean(view && !view.position);
  if (panel.waiting && !waiting)
    panel.open = Boolean(document.activeElement?.matches(".chat input") || (WIDE.matches && messages.length));
  panel.waiting = waiting;
  if (!view?.yours.length) return null;
  const { seats, yours, series } = view;
  const alone = seats.every(({ bot, open }, seat) => bot || yours.includes(seat) || (open && build.site));
  if (alone && !messages.length) return null;
  const latest = messages.at(-1);
  const read = load(`chat:${series.id}`, 0);
  const unread = messages.filter((message) => message.number > read && !yours.includes(speakerOf(message, view)));
  return {
    messages,
    latest: unread.slice(-1).map((message) => ({ ...message, seat: speakerOf(message, view) }))[0],
    say,
    open: waiting || panel.open,
    toggle() {
      panel.open = !panel.open;
      redraw({});
    },
    muted,
    toggleMuted() {
      setMuted(!muted);
      syncPush();
    },
    unread: muted ? 0 : unread.length,
    markRead() {
      if (!latest || latest.number === read) return;
      save(`chat:${series.id}`, latest.number);
      redraw({});
    },
  };
}
