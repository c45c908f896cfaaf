// This module keeps track of what is unread in a table's chat, and of whether it is muted.
import { t } from "../../lib/i18n.js";
import { useStored } from "../../lib/storage.js";
import { html } from "../../lib/ui.js";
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

/**
 * Returns null unless this device has a seat, and somebody on another could read it.
 * @param {string} table its id
 * @param {import("../../lib/types.js").View | null} view
 * @param {ChatMessage[]} messages
 * @param {(message: {seat: number, text?: string, phrase?: string}) => Promise<void>} say
 */
export function useChat(table, view, messages, say) {
  const [muted, setMuted] = useStored("chat_muted", false);
  const [read, setRead] = useStored(`chat:${table}`, 0);
  if (!view?.yours.length) return null;
  const { seats, yours } = view;
  if (!messages.length && seats.every(({ bot }, seat) => bot || yours.includes(seat))) return null;
  const latest = messages.at(-1)?.number ?? 0;
  return {
    messages,
    say,
    muted,
    toggleMuted: () => setMuted(!muted),
    unread: muted ? 0 : messages.filter(({ number, seat }) => number > read && !yours.includes(seat)).length,
    markRead: () => void (latest && latest !== read && setRead(latest)),
  };
}
