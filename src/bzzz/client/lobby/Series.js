import { t } from "../lib/i18n.js";
import { Piece } from "../lib/Piece.js";
import { html } from "../lib/ui.js";

/**
 * Shows the running score of a table and the games before it, the leader first.
 * @param {{view: import("./connection.js").TableView}} props
 */
export function Series({ view: { seats, series } }) {
  if (series.number === 1 || !series.counted) return null;
  const rows = seats
    .flatMap(({ name, wins = 0, points = 0 }, seat) => (name ? { seat, name, wins, points } : []))
    .sort((a, b) => b.wins - a.wins || b.points - a.points);
  return html`
    <table class="series">
      <thead>
        <tr>
          <th scope="col">${t("lobby.series", { count: series.counted })}</th>
          <th scope="col">${t("lobby.series.wins")}</th>
          <th scope="col">${t("lobby.series.points")}</th>
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          ({ seat, name, wins, points }) => html`
            <tr>
              <th scope="row"><${Piece} name="bee-${seat}" /><bdi>${name}</bdi></th><td>${wins}</td><td>${points}</td>
            </tr>
          `,
        )}
      </tbody>
    </table>
  `;
}
