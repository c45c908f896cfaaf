// Tapping a piece plays it if it can be played, and otherwise says what it is, or why it cannot.
import { say } from "../lib/i18n.js";
import { announce, hush } from "../lib/toasts.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../lib/ui.js";

/** @typedef {{title: string, text: string, lines?: string[]}} About */
/** @typedef {About & {box: DOMRect, why?: string}} TooltipState */

/**
 * Makes a click handler. `act` is what the tap does, if it can do anything; `refused` is the move that it would
 * have made, of which the server is asked why not.
 * @typedef {(about: () => About, what?: {act?: ((click: MouseEvent) => void) | false | null,
 *   refused?: import("../lib/types.js").Move | false | null}) => (event: MouseEvent) => void} Tap
 */

/**
 * @param {import("../lib/types.js").Actions["ask"]} ask
 * @param {unknown} moment an explanation goes away when this changes
 * @param {boolean} playable if not, a tap only explains
 */
export function useTooltip(ask, moment, playable) {
  const [tooltip, setTooltip] = useState(/** @type {TooltipState | null} */ (null));
  const [helpMode, setHelpMode] = useState(false);
  const close = () => setTooltip(null);
  const latest = useRef(moment);
  latest.current = moment;
  // An explanation may tell of a fist, so nothing of it is left for whoever has the device next.
  useLayoutEffect(() => {
    close();
    hush();
  }, [moment]);

  /** @type {Tap} */
  const tap =
    (about, { act, refused } = {}) =>
    async (event) => {
      event.stopPropagation();
      const playing = playable && !helpMode;
      if (act && playing) {
        close();
        return act(event);
      }
      const shown = { ...about(), box: /** @type {Element} */ (event.currentTarget).getBoundingClientRect() };
      setTooltip(shown);
      setHelpMode(false);
      const answer = refused && playing && (await ask?.("why-not", refused).catch(() => null));
      if (latest.current !== moment) return;
      const why = answer?.says ? say(answer.says) : "";
      if (why) setTooltip((current) => (current === shown ? { ...shown, why } : current));
      announce(`${why} ${shown.title}. ${shown.text} ${shown.lines?.join(" ") ?? ""}`);
    };
  return { tooltip, tap, helpMode, setHelpMode, close };
}

/** @param {{tooltip: TooltipState, onClose: () => void}} props */
export function Tooltip({ tooltip, onClose }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (!ref.current) return;
    const { box } = tooltip;
    const { offsetWidth: width, offsetHeight: height, style } = ref.current;
    const middle = box.left + box.width / 2;
    // The table's edges, not the window's, which may lie under a notch.
    const table = /** @type {Element} */ (ref.current.closest(".game")).getBoundingClientRect();
    const left = Math.max(table.left + 8, Math.min(middle - width / 2, table.right - width - 8));
    const above = box.top - Math.max(0, table.top) > height + 20;
    style.left = `${left}px`;
    // A long one covers what it explains rather than run off the screen.
    const below = Math.max(8, Math.min(box.bottom + 10, innerHeight - height - 8));
    style.top = `${above ? box.top - height - 10 : below}px`;
    style.setProperty("--tail", `${middle - left}px`);
    ref.current.dataset.side = above ? "above" : "below";
  }, [tooltip]);
  useEffect(() => {
    const endings = ["pointerdown", "focusin", "resize"];
    for (const ending of endings) addEventListener(ending, onClose);
    return () => {
      for (const ending of endings) removeEventListener(ending, onClose);
    };
  }, []);
  return html`
    <div class="tooltip" ref=${ref}>
      ${tooltip.why && html`<p class="tooltip-why">${tooltip.why}</p>`}
      <p><strong>${tooltip.title}</strong></p>
      <p>${tooltip.text}</p>
      ${tooltip.lines && html`<ul class="plain">${tooltip.lines.map((line) => html`<li>${line}</li>`)}</ul>`}
    </div>
  `;
}
