// Everyone's chance of winning, move by move: a chart to point at, and the same as a table.
import { language, say, t } from "../lib/i18n.js";
import { Piece } from "../lib/Piece.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { MoveSlider } from "./ReplayViewer.js";

/** @typedef {import("./records.js").Replay} Replay */

const MARGIN = { left: 46, right: 14, top: 14, bottom: 28 };
const MARKER = 16;
const PIN = 10;
const ROOM_FOR_A_NUMBER = 22;

/** @param {number} share */
export const percent = (share) => new Intl.NumberFormat(language.value, { style: "percent" }).format(share);

/**
 * `seat`'s line stands out, and bears a number at each move in `marks`.
 * @typedef {{chances: number[][], seat: number, marks: number[], at: number, onPoint: (move: number) => void}} Plot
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
      <${MoveSlider} at=${at} last=${last} onChange=${onPoint} />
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
  /** @type {(seat: number, move: number, size: number) => import("../lib/ui.js").Children} */
  const marker = (seat, move, size) => html`
    <use
      href="api/art/pieces.svg#art-marker-${seat}"
      x=${x(move) - size / 2}
      y=${y(chances[move][seat]) - size / 2}
      width=${size}
      height=${size}
    />
  `;
  // Each line wears its seat's shape now and then, out of step with the others, so that colour is never all.
  const markersEach = Math.max(2, Math.floor(span / 130));
  const marked = (/** @type {number} */ seat) =>
    Array.from({ length: markersEach }, (_, n) =>
      Math.floor((last * (n + (seat + 1) / (seats.length + 1))) / markersEach),
    );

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
        ${[...seats.filter((seat) => seat !== own), own].map(
          (seat) => html`
            <g class=${seat === own ? "own" : "other"}>
              <polyline class="outline" points=${lines[seat]} /><polyline class="seat-${seat}" points=${lines[seat]} />
              ${marked(seat).map((move) => marker(seat, move, MARKER))}
            </g>
          `,
        )}
        ${marks.map((move, index) => {
          const [left, line] = [x(move), y(chances[move][own])];
          // Each at a height of its own, since two may be of moves in a row.
          const top = line + (PIN * 2.2 * (index + 1) + PIN) * (chances[move][own] > 0.5 ? 1 : -1);
          return html`
            <g class="pin">
              <line x1=${left} x2=${left} y1=${line} y2=${top} /><circle cx=${left} cy=${top} r=${PIN} />
              <text x=${left} y=${top + 4.5} text-anchor="middle">${index + 1}</text>
            </g>
          `;
        })}
        <line class="cursor" x1=${x(at)} x2=${x(at)} y1=${y(1)} y2=${y(0)} />
        ${seats.map((seat) => marker(seat, at, MARKER * 1.4))}
      </svg>
    </div>
  `;
}
