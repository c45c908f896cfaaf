// This module charts everyone's chance of winning after each move, and gives the same figures as a table.
import { language, say, t } from "../lib/i18n.js";
import { Piece, pieceUrl } from "../lib/Piece.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { MoveSlider } from "./ReplayViewer.js";

/** @typedef {import("../lobby/records.js").Replay} Replay */

const MARGIN = { left: 46, right: 14, top: 36, bottom: 28 };
const MARKER = 20;
const PIN = 10;
const THUMB = 16; // the slider's, whose middle stops half of this short of either end
const ROOM_FOR_A_NUMBER = 22;

/** @param {number} share */
export const percent = (share) => new Intl.NumberFormat(language.value, { style: "percent" }).format(share);

/**
 * `seat`'s line stands out, and has a number above the chart for each move in `marks`.
 * @typedef {{chances: number[][], seat: number | null, marks: number[], at: number,
 *   onPoint: (move: number) => void}} Plot
 */

/** @param {Plot & {game: Replay, links: import("./addresses.js").Links}} props */
export function WinChanceChart({ game, links, ...plot }) {
  const { chances, at, onPoint } = plot;
  const { players, steps } = game;
  const last = chances.length - 1;
  const roundStarts = useMemo(
    () => steps.flatMap(({ position }, move) => (position.round === steps[move - 1]?.position.round ? [] : move)),
    [steps],
  );
  const sentence = steps[at].events[0]?.says;
  return html`
    <section class="card stack" id="chances" tabindex="-1">
      <h2>${t("review.chances")}</h2>
      <ul class="plain chance-legend">
        ${players.map(
          (name, seat) => html`
            <li><${Piece} name="marker-${seat}" /><bdi>${name}</bdi><b>${percent(chances[at][seat])}</b></li>
          `,
        )}
      </ul>
      <${Chart} ...${plot} roundStarts=${roundStarts} />
      <div style=${{ paddingLeft: `${MARGIN.left - THUMB / 2}px`, paddingRight: `${MARGIN.right - THUMB / 2}px` }}>
        <${MoveSlider} at=${at} last=${last} onChange=${onPoint} />
      </div>
      <div class="chance-moment">
        <p aria-live="polite">
          <b>${t("lobby.games.round", { round: steps[at].position.round })}.</b> ${sentence && say(sentence)}
        </p>
        <a class="button" href=${links.board(at)}>${t("review.on_board")}</a>
      </div>
      <details>
        <summary>${t("review.as_table")}</summary>
        <table class="chance-table">
          <thead>
            <tr>
              <th scope="col">${t("review.round")}</th>
              ${players.map((name) => html`<th scope="col"><bdi>${name}</bdi></th>`)}
            </tr>
          </thead>
          <tbody>
            ${roundStarts.map(
              (move, index) => html`
                <tr>
                  <th scope="row">${index + 1}</th>${chances[move].map((chance) => html`<td>${percent(chance)}</td>`)}
                </tr>
              `,
            )}
          </tbody>
        </table>
      </details>
    </section>
  `;
}

/** @param {Plot & {roundStarts: number[]}} props */
function Chart({ chances, seat: own, marks, roundStarts, at, onPoint }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const [[width, height], setSize] = useState([300, 220]);
  useLayoutEffect(() => {
    // Drawing at its true size, so that its text is as large on a phone as anywhere.
    const observer = new ResizeObserver(([{ contentRect }]) => setSize([contentRect.width, contentRect.height]));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const last = chances.length - 1;
  const span = Math.max(1, width - MARGIN.left - MARGIN.right);
  const x = (/** @type {number} */ move) => MARGIN.left + (span * move) / Math.max(1, last);
  const y = (/** @type {number} */ chance) =>
    MARGIN.top + Math.max(1, height - MARGIN.top - MARGIN.bottom) * (1 - chance);
  const seats = [...chances[0].keys()];
  const lines = useMemo(
    () => seats.map((seat) => chances.map((now, move) => `${x(move).toFixed(1)},${y(now[seat]).toFixed(1)}`).join(" ")),
    [chances, width, height],
  );
  const numberEvery = Math.ceil((ROOM_FOR_A_NUMBER * roundStarts.length) / span);
  const pins = spread(marks.map(x), 2 * PIN + 4, width - PIN);
  // Markers that would hide each other stand side by side, each at its true height.
  const ownFirst = [...seats].sort((a, b) => Number(b === own) - Number(a === own));
  const columns = sideBySide(ownFirst.map((seat) => y(chances[at][seat])));
  const inwards = at > last / 2 ? -MARKER : MARKER;

  /** @param {PointerEvent & {currentTarget: Element}} event */
  const point = ({ clientX, currentTarget, buttons }) => {
    const along = (clientX - currentTarget.getBoundingClientRect().left - MARGIN.left) / span;
    if (buttons) onPoint(Math.round(last * Math.max(0, Math.min(1, along))));
  };
  return html`
    <div class="chance-chart" ref=${frame} onPointerDown=${point} onPointerMove=${point}>
      <svg width=${width} height=${height} role="img" aria-label=${t("review.chart")}>
        ${roundStarts.map((start, index) => {
          const [left, right] = [x(start), x(roundStarts[index + 1] ?? last)];
          return html`
            ${index % 2 === 0 && html`<rect x=${left} y=${y(1)} width=${right - left} height=${y(0) - y(1)} />`}
            ${
              index % numberEvery === 0 &&
              html`
                <text x=${(left + right) / 2} y=${height - 4} text-anchor="middle">${index + 1}</text>
              `
            }
          `;
        })}
        <text x="0" y=${height - 4}>${t("review.round")}</text>
        ${[0, 0.25, 0.5, 0.75, 1].map(
          (level) => html`
            <line x1=${x(0)} x2=${x(last)} y1=${y(level)} y2=${y(level)} />
            <text x=${MARGIN.left - 6} y=${y(level) + 4} text-anchor="end">${percent(level)}</text>
          `,
        )}
        ${[...ownFirst].reverse().map(
          (seat) => html`
            <g class=${seat === own ? "own" : "other"}>
              <polyline class="outline" points=${lines[seat]} /><polyline class="seat-${seat}" points=${lines[seat]} />
            </g>
          `,
        )}
        ${marks.map((move, index) => {
          const [left, line] = [x(move), y(chances[move][own ?? 0])];
          const top = PIN + 1;
          return html`
            <g class="pin">
              <path d="M${pins[index]},${top + PIN} L${left},${y(1)} V${line}" />
              <circle class="dot" cx=${left} cy=${line} r="4" /><circle cx=${pins[index]} cy=${top} r=${PIN} />
              <text x=${pins[index]} y=${top + 4.5} text-anchor="middle">${index + 1}</text>
            </g>
          `;
        })}
        <line class="cursor" x1=${x(at)} x2=${x(at)} y1=${y(1)} y2=${y(0)} />
        ${ownFirst.map(
          (seat, index) => html`
            <use href=${pieceUrl(`marker-${seat}`)} width=${MARKER} height=${MARKER}
              x=${x(at) + inwards * columns[index] - MARKER / 2} y=${y(chances[at][seat]) - MARKER / 2} />
          `,
        )}
      </svg>
    </div>
  `;
}

/**
 * Returns the places, moved to be at least `gap` apart and no further right than `end`.
 * @type {(places: number[], gap: number, end: number) => number[]}
 */
function spread(places, gap, end) {
  const moved = [...places];
  let previous = -Infinity;
  for (const [rank, index] of [...places.keys()].sort((a, b) => places[a] - places[b]).entries()) {
    previous = moved[index] = Math.min(Math.max(places[index], previous + gap), end - gap * (places.length - 1 - rank));
  }
  return moved;
}

/** @param {number[]} heights of markers, each of which gets the first column that has room for it */
function sideBySide(heights) {
  /** @type {number[]} */
  const columns = [];
  for (const height of heights) {
    const taken = columns.filter((_, other) => Math.abs(heights[other] - height) < MARKER);
    columns.push([...heights.keys()].filter((column) => !taken.includes(column))[0]);
  }
  return columns;
}
