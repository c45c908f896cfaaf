// A tray is a cloud with tokens in counted stacks. A tap moves one to the other tray. A drag, a long press or Shift
// moves the whole stack.
import { t } from "../../lib/i18n.js";
import { finishPress } from "../../lib/input.js";
import { classes, html, useMemo } from "../../lib/ui.js";
import { AltText } from "../AltText.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { COLOURS, TOKENS, count, tokenWords } from "../tokenGroups.js";
import { runTweens, floatingPiece } from "../tween.js";

/** @typedef {import("../../lib/types.js").Token} Token */

const DRAG_THRESHOLD_PX = 10;
const LONG_PRESS_MS = 450;
const HOP_MS = 180;

/**
 * @typedef {object} TrayAction
 * @property {string} to the other tray's spot
 * @property {import("../../lib/types.js").Group} movable
 * @property {(token: Token, copies: number) => boolean} move
 * @property {(token: Token) => import("../../lib/types.js").Move} [refused]
 */

/**
 * @param {{spot: string, label: string, seat?: number, group: import("../../lib/types.js").Group, tokens?: Token[],
 *   action?: TrayAction | null, priced?: boolean, class?: string}} props `priced` says under each token what it is for
 */
export function Tray({ spot, label, seat, group, tokens = TOKENS, action, priced, class: more }) {
  const { tap } = useTable();
  const stacks = tokens.map((token) => {
    const held = count(group, token);
    const movable = action && count(action.movable, token) > 0 ? action : null;
    const about = () => ({ title: t(`table.about.${token}.title`), text: t(`table.about.${token}`) });
    /** @param {boolean} whole */
    const hop = (whole) => {
      const copies = whole && movable ? count(movable.movable, token) : 1;
      if (!movable?.move(token, copies)) return;
      runTweens([{ art: `token-${token}`, from: `${spot}:${token}`, to: `${movable.to}:${token}`, copies }], HOP_MS);
    };
    const act = movable && ((/** @type {MouseEvent} */ click) => hop(click.shiftKey));
    return html`
      <button
        key=${token}
        type="button"
        class=${classes("heap", !held && "none", movable && "target")}
        tabindex=${held ? 0 : -1}
        data-token=${token}
        onClick=${tap(about, { act, refused: held > 0 && action?.refused?.(token) })}
        onPointerDown=${movable && ((/** @type {PointerEvent} */ event) => grab(event, token, movable.to, hop))}
        onContextMenu=${(/** @type {Event} */ event) => event.preventDefault()}
      >
        <${AltText} text="${label}: ${tokenWords(token, held)}" />
        <${Stack} spot=${spot} token=${token} held=${held} />
        ${priced && html`<${Worth} token=${token} />`}
      </button>
    `;
  });
  return html`
    <div class=${classes("tray", more)} data-tray=${spot} role="group" aria-label=${label}>
      <${TrayLabel} label=${label} seat=${seat} />
      <div class="heaps">${stacks}</div>
    </div>
  `;
}

/** @param {{label: string, seat?: number}} props */
export const TrayLabel = ({ label, seat }) => html`
  <span class="tray-label" aria-hidden="true">
    ${seat !== undefined && html`<${Art} name="bee-${seat}" />`}<span>${label}</span>
  </span>
`;

/** @param {{spot: string, token: Token, held: number}} props */
export const Stack = ({ spot, token, held }) =>
  useMemo(
    () => html`
      ${held > 1 && html`<${Art} name="token-${token}" class="beneath" />`}
      <${Art} key="top" name="token-${token}" spot="${spot}:${token}" />
      ${held > 0 && html`<b class="heap-count" aria-hidden="true">${held}</b>`}
    `,
    [spot, token, held],
  );

/** @param {{token: Token}} props */
export const Worth = ({ token }) =>
  !COLOURS.includes(token) && html`<small class="worth" aria-hidden="true">${t(`table.worth.${token}`)}</small>`;

/** @type {(down: PointerEvent, token: Token, to: string, hop: (whole: boolean) => void) => void} */
function grab(down, token, to, hop) {
  if (down.button) return;
  const stack = /** @type {HTMLElement} */ (down.currentTarget);
  const ended = new AbortController();
  /** @type {SVGElement | undefined} */
  let piece;
  const held = setTimeout(() => {
    if (piece) return;
    ended.abort();
    finishPress();
    hop(true);
  }, LONG_PRESS_MS);
  /** @param {PointerEvent} event */
  function follow(event) {
    const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (Math.hypot(x, y) > DRAG_THRESHOLD_PX) piece ??= floatingPiece(`token-${token}`, stack.getBoundingClientRect());
    if (piece) piece.style.translate = `${x}px ${y}px`;
  }
  /** @param {PointerEvent} event */
  function drop(event) {
    ended.abort();
    clearTimeout(held);
    if (!piece) return;
    piece.remove();
    const tray = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-tray]");
    if (event.type === "pointerup" && tray?.getAttribute("data-tray") === to) hop(true);
  }
  addEventListener("pointermove", follow, { signal: ended.signal });
  addEventListener("pointerup", drop, { signal: ended.signal });
  addEventListener("pointercancel", drop, { signal: ended.signal });
}
