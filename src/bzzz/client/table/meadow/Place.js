// A place is somewhere that a bee can be. It glows when a bee can be taken from it or sent to it.
import { t } from "../../lib/i18n.js";
import { classes, html } from "../../lib/ui.js";
import { AltText } from "../AltText.js";
import { shape } from "../sprites.js";
import { useTable } from "../context.js";
import { movesFrom } from "../turn.js";

/**
 * @param {{place: string, label: string, about: () => import("../Tooltip.js").About, class?: string,
 *   children?: import("../../lib/ui.js").Children}} props
 */
export function Place({ place, label, about, class: more, children }) {
  const { position, turn, tap } = useTable();
  const arrival = turn && movesFrom(turn, turn.from).find((move) => move.to === place);
  const departures = movesFrom(turn, place);
  const chosen = turn?.from === place;
  const hintMove = turn?.hintMove && "to" in turn.hintMove ? turn.hintMove : null;
  const hinted = hintMove && place === (hintMove.to === "hive" ? hintMove.from : hintMove.to);

  function act() {
    if (arrival) turn?.send(arrival);
    else if (departures[0].to === "hive") turn?.send(departures[0]);
    else turn?.set({ from: chosen ? turn.bee : place, passing: false });
  }
  const playable = Boolean(arrival) || departures.length > 0;
  const glows = arrival || (departures.length > 0 && !turn?.from);
  const kind = position.step === "work" ? "place" : "leave";
  const refused = turn?.from
    ? { move: /** @type {"place" | "leave"} */ (kind), seat: turn.seat, from: turn.from, to: place }
    : null;
  const offer = arrival ? t("table.place.send") : glows ? t("table.place.pick") : "";
  return html`
    <button
      type="button"
      class=${classes(
        "place",
        more,
        glows && "target",
        arrival && "destination",
        chosen && "chosen",
        hinted && "hinted",
      )}
      data-place=${place}
      onClick=${tap(about, { act: playable && act, refused })}
    >
      <${AltText} text="${offer} ${label}" />
      ${children}
    </button>
  `;
}

/**
 * Draws one of a drawing's perches, with the bees on it. It goes inside that drawing's `Art`.
 * @param {{on: string, at: number, spot: string, seat?: number, bees?: number}} props
 */
export function BeeSlot({ on, at, spot, seat, bees = 1 }) {
  const { anchors, bee: size } = shape(on);
  const [x, y] = anchors[at];
  const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
  const [right, foot] = [x + size * 0.36, y + size * 0.3];
  return html`
    <g>
      <rect ...${box} fill="none" data-spot=${spot} />
      ${
        seat !== undefined &&
        bees > 0 &&
        html`
          <use ...${box} href="#art-bee-${seat}" class=${bees === 1 ? "tween-target" : ""} />
        `
      }
      ${
        bees > 1 &&
        html`
          <circle cx=${right} cy=${foot} r=${size * 0.27} class="slot-disc" />
          <text x=${right} y=${foot} font-size=${size * 0.44} class="slot-count">${bees}</text>
        `
      }
    </g>
  `;
}
