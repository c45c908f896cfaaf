import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { timeLeft, useSecondsUntil } from "../lib/time.js";
import { classes, html } from "../lib/ui.js";
import { useTable } from "./context.js";

const URGENT_SECONDS = 10;

/**
 * Draws a turn's time left, which stands still until the clock starts. A `bare` one is only its digits, for a mat.
 * @param {{deadline: number, bare?: boolean}} props
 */
export function Clock({ deadline, bare }) {
  const seconds = Math.min(useSecondsUntil(deadline), useTable().view.clock ?? Infinity);
  const time = timeLeft(seconds);
  const name = classes(bare ? "mat-clock" : "clock", seconds <= URGENT_SECONDS && "urgent");
  if (bare) return html`<span class=${name} translate=${false}>${time}</span>`;
  return html`
    <span class=${name} role="timer" translate=${false} aria-label=${t("table.clock", { time })}>
      <${Icon} name="clock" />${time}
    </span>
  `;
}
