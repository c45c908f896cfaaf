import { say, t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { Art } from "./sprites.js";
import { useTable } from "./context.js";
import { seatOf } from "./history.js";
import { groupWords, isEmpty } from "./tokenGroups.js";

/** This many entries cover all that can happen between two turns, so a skip hides nothing from a screen reader. */
const SPOKEN = 40;
const SHOWN = 6;

/** @typedef {{key: string, text: string, seat?: number, heading?: boolean}} Line */

/** @type {(entries: import("../lib/types.js").Entry[], names: string[]) => Line[]} */
const linesOf = (entries, names) =>
  entries.flatMap(({ version, events, by }) =>
    events.flatMap((event, index) => [
      {
        key: `${version}.${index}`,
        text: by === "clock" && index === 0 ? t("table.log.clock", { sentence: event.says }) : say(event.says),
        seat: seatOf(event),
        heading: event.event === "round_began" || event.event === "game_over",
      },
      ...(event.event === "fists_opened" && !isEmpty(event.played) ? event.fists : []).map((fist, seat) => ({
        key: `${version}.${index}.${seat}`,
        text: t(isEmpty(fist) ? "table.log.fist.empty" : "table.log.fist", {
          name: names[seat],
          tokens: groupWords(fist),
        }),
        seat,
      })),
    ]),
  );

/** @param {Line} line */
const item = ({ key, text, seat, heading }) => html`
  <li key=${key} class=${heading ? "log-heading" : ""}>
    ${seat !== undefined && html`<${Art} name="marker-${seat}" />`}<span>${text}</span>
  </li>
`;

/** Draws the whole log, the latest entry first. */
export function Log() {
  const { history, names } = useTable();
  const lines = linesOf(history, names).reverse();
  return html`
    <ol class="log" reversed tabindex="0" aria-label=${t("table.log")}>${lines.map(item)}</ol>
  `;
}

/**
 * Tells a screen reader the latest lines as they come, and shows them where there is room.
 * @param {{history: import("../lib/types.js").Entry[], names: string[]}} props
 */
export function RecentLog({ history, names }) {
  const lines = linesOf(history.slice(-SPOKEN), names);
  return html`
    <ol class="log recent-log" aria-hidden="true">${lines.slice(-SHOWN).map(item)}</ol>
    <div class="sr-only" role="log" aria-relevant="additions" aria-label=${t("table.log")}>
      ${lines.map(({ key, text }) => html`<p key=${key}>${text}</p>`)}
    </div>
  `;
}
