// Toasts are short messages that come and go, which a screen reader hears too.
import { explain } from "./api.js";
import { Store, useStore } from "./store.js";
import { html, useLayoutEffect, useRef } from "./ui.js";

/** @typedef {{id: number, text: string}} Toast */

const shown = new Store(/** @type {Toast[]} */ ([]));
const spoken = new Store(/** @type {Toast[]} */ ([]));
let count = 0;

/** @type {(store: Store<Toast[]>, text: string) => () => void} what it returns removes the message early */
function add(store, text) {
  const id = ++count;
  store.set([...store.value.filter((notice) => notice.text !== text), { id, text }]);
  const remove = () => store.set(store.value.filter((notice) => notice.id !== id));
  setTimeout(remove, 3000 + 50 * text.length);
  return remove;
}

/** @param {string} text shown for a few seconds */
export const toast = (text) => add(shown, text);

/** @param {string} text said by a screen reader, and not shown */
export const announce = (text) => add(spoken, text);

/** Removes all that has been announced, which a screen reader could otherwise still find. */
export const hush = () => void (spoken.value.length && spoken.set([]));

/** @param {unknown} error */
export const report = (error) => toast(explain(error));

export function Toasts() {
  const toasts = useStore(shown);
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    // Only the newest popover lies over an open dialog.
    ref.current?.togglePopover?.(false);
    ref.current?.togglePopover?.(true);
  }, [toasts]);
  /** @param {Toast[]} notices */
  const lines = (notices) => notices.map(({ id, text }) => html`<p key=${id}>${text}</p>`);
  return html`
    <div class="toasts" popover="manual" aria-hidden="true" ref=${ref}>${lines(toasts)}</div>
    <div class="sr-only" aria-live="polite">${lines(toasts)}${lines(useStore(spoken))}</div>
  `;
}
