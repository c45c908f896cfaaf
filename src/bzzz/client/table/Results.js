// The results say who won, where each player's points came from, and how the scores went.
import { t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { outcomeText } from "../lobby/labels.js";
import { Art } from "./sprites.js";
import { useTable } from "./context.js";
import { SOURCES, tally } from "./history.js";
import { ReturnMarks } from "./SeatNotices.js";

const SOURCE_ART = { honey: "token-honey", fixed: "token-white", seasonal: "card-back", comb: "cell", branch: "leaf" };

/** @param {{children?: import("../lib/ui.js").Children}} props */
export function Results({ children }) {
  const { view, position, history, names } = useTable();
  const { winners, players, ending, round } = position;
  const seats = tally(history, names.length);
  const ranked = names.map((_, seat) => seat).sort((a, b) => players[b].score - players[a].score);
  const alone = view.yours.length === 1 && winners.length === 1 && winners[0] === view.yours[0];
  const played = view.yours.filter((seat) => !view.seats[seat].covered);
  const [own] = played;
  const lost = winners.length > 0 && view.yours.length > 0 && !played.some((seat) => winners.includes(seat));
  const place = lost && played.length === 1 && 1 + players.filter(({ score }) => score > players[own].score).length;
  const rows = ranked.map(
    (seat) => html`
      <tr class=${winners.includes(seat) ? "winner" : ""}>
        <th scope="row"><span><${Art} name="marker-${seat}" /><bdi>${names[seat]}</bdi></span></th>
        ${SOURCES.map((source) => html`<td>${seats[seat].sources[source]}</td>`)}
        <td><b class="mat-score">${players[seat].score}</b></td>
      </tr>
    `,
  );
  return html`
    <section class="results" aria-labelledby="results-title" tabindex="0" data-first>
      <div class="podium">
        ${winners.map(
          (seat) => html`
            <span>
              ${!lost && html`<${Art} name="cup-1" class="trophy" />`}<${Art} name="bee-${seat}" class="hovering" />
            </span>
          `,
        )}
        <div>
          <h2 id="results-title">
            ${alone && !view.seats[winners[0]].covered ? t("table.won.you") : outcomeText(view.seats, winners)}
          </h2>
          ${place && html`<p class="own-place">${t(`table.results.place.${place}`)}</p>`}
          <p>${t(`table.ending.${ending}`, { count: round })}</p>
        </div>
      </div>
      <${ReturnMarks} />
      ${children}
      <table class="sources">
        <caption>${t("table.results.sources")}</caption>
        <thead>
          <tr>
            <th scope="col"><span class="sr-only">${t("table.players")}</span></th>
            ${SOURCES.map(
              (source) => html`
                <th scope="col"><${Art} name=${SOURCE_ART[source]} />${t(`table.source.${source}`)}</th>
              `,
            )}
            <th scope="col">${t("table.results.total")}</th>
          </tr>
        </thead>
        <tbody>${rows}</tbody>
      </table>
      <${Chart} lines=${seats.map(({ scores }) => scores)} names=${names} />
    </section>
  `;
}

const PLOT = { left: 30, right: 322, top: 10, foot: 150 };

/** @param {{lines: number[][], names: string[]}} props */
function Chart({ lines, names }) {
  const rounds = lines[0].length - 1;
  const gridStep = 5 * Math.max(1, Math.ceil(Math.max(...lines.flat()) / 20));
  /** @param {number} round */
  const x = (round) => PLOT.left + ((PLOT.right - PLOT.left) * round) / rounds;
  /** @param {number} score */
  const y = (score) => PLOT.foot - ((PLOT.foot - PLOT.top) * score) / (4 * gridStep);
  const marked = lines[0]
    .map((_, round) => round)
    .filter((round) => round > 0 && (rounds - round) % Math.ceil(rounds / 12) === 0);
  const description = lines
    .map((scores, seat) => t("table.results.line", { name: names[seat], scores: scores.slice(1) }))
    .join(" ");
  return html`
    <figure class="score-chart">
      <figcaption>${t("table.results.chart")}</figcaption>
      <svg viewBox="0 0 334 170" role="img" aria-label=${description}>
        ${[0, 1, 2, 3, 4].map(
          (step) => html`
            <path class="gridline" d="M${PLOT.left} ${y(step * gridStep)}H${PLOT.right}" />
            <text x=${PLOT.left - 5} y=${y(step * gridStep) + 4} text-anchor="end">${step * gridStep}</text>
          `,
        )}
        ${marked.map((round) => html`<text x=${x(round)} y=${PLOT.foot + 16} text-anchor="middle">${round}</text>`)}
        ${lines.map((scores, seat) => {
          const points = scores.map((score, round) => `${x(round)},${y(score)}`).join(" ");
          return html`
            <g class="seat-${seat}">
              <polyline class="edge" points=${points} /><polyline points=${points} />
              ${marked.map(
                (round) => html`
                  <use href="#art-marker-${seat}" x=${x(round) - 6} y=${y(scores[round]) - 6} width="12" height="12" />
                `,
              )}
            </g>
          `;
        })}
      </svg>
    </figure>
  `;
}
