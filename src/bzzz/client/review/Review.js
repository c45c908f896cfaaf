// This module shows the coach's review of one player's game.
import { say, sayAll, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { RadioGroup } from "../lib/inputs.js";
import { Page } from "../lib/Page.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { classes, html, useEffect, useRef, useState } from "../lib/ui.js";
import { addressOf, replaceAddress } from "../lib/router.js";
import { linksFor, numberIn, useAddress } from "./addresses.js";
import { chancesAfter, useFindings } from "./findings.js";
import { WinChanceChart } from "./WinChanceChart.js";
import { downloadRecord } from "../lobby/records.js";
import { ShareButton } from "../lobby/sharing.js";

/** @typedef {import("./findings.js").Decision} Decision */

/** @type {(decision: Decision, chances: number[][]) => string} */
export function costText(decision, chances) {
  const [before, after] = chancesAfter(decision, chances, [0, decision.loss]);
  return t(decision.within_noise ? "review.noise" : "review.cost", { before, after });
}

/** @param {{game: import("../lobby/records.js").Replay, source: string, query: URLSearchParams}} props */
export function Review({ game, source, query }) {
  const { players, steps, table } = game;
  const { chances, decisions, summary, points, status, error, again } = useFindings(game);
  // The review says "you", so where the reader's seat is not known it waits to be told.
  const [seat, setSeat] = useState(numberIn(query, "seat", players.length) ?? game.own);
  const [move, setMove] = useState(numberIn(query, "move", steps.length));
  const links = linksFor(source, seat);
  useAddress(links.review(move === null ? {} : { move }));
  useReturn(query);

  const choices = players.map((name, number) => [number, html`<${Piece} name="bee-${number}" /><bdi>${name}</bdi>`]);
  const last = steps[steps.length - 1].position;
  return html`
    <${Page} title=${t("review.title")} class="review">
      <section class="card stack review-summary">
        <${RadioGroup} legend=${t("review.whose")} options=${choices} value=${seat} onChange=${setSeat} />
        <h2>${seat === null ? t("review.choose_seat") : t("review.summary", { name: players[seat] })}</h2>
        ${last.step !== "over" && html`<p class="muted">${t("review.unfinished", { round: last.round })}</p>`}
        <div class="summary" role="status">
          ${
            summary
              ? seat !== null && html`<${Summary} sentences=${summary[seat]} decisions=${decisions?.[seat]} />`
              : !error && html`<p class="thinking"><${Piece} name="bee-wild" />${t(`review.${status}`)}</p>`
          }
        </div>
        ${
          error &&
          html`
            <${ErrorMessage} error=${error} />
            <div><button class="button" onClick=${again}>${t("app.retry")}</button></div>
          `
        }
      </section>
      ${
        chances &&
        html`
          <${WinChanceChart}
            game=${game}
            chances=${chances}
            seat=${seat}
            marks=${decisions?.[seat ?? -1]?.map((decision) => decision.move) ?? []}
            at=${move ?? steps.length - 1}
            onPoint=${setMove}
            links=${links}
          />
        `
      }
      ${
        decisions &&
        seat !== null &&
        html`<${WorstMoves} name=${players[seat]} decisions=${decisions[seat]} chances=${chances} links=${links} />`
      }
      ${points && html`<${PointsTable} players=${players} points=${points} seat=${seat} />`}
      <div class="row">
        ${
          table &&
          html`
            <a class="button" href=${addressOf(`t/${table}`)}><${Icon} name="back" />${t("review.to_table")}</a>
          `
        }
        <a class="button" href=${links.board(0)}><${Icon} name="play" />${t("review.step_through")}</a>
        <button class="button" onClick=${() => downloadRecord(game.file)}>
          <${Icon} name="download" />${t("review.download")}
        </button>
        ${game.steps.at(-1)?.position.step === "over" && html`<${ShareButton} kind="game" file=${() => game.file} />`}
      </div>
    <//>
  `;
}

/** @param {{sentences: import("../lib/i18n.js").Phrase[], decisions: Decision[]}} props */
function Summary({ sentences, decisions }) {
  const habit = sentences.findIndex(({ key }) => key === "summary.habit");
  if (habit < 0) return html`<p>${sayAll(sentences)}</p>`;
  const numbers = /** @type {number[]} */ (sentences[habit + 1].params?.numbers);
  /** @param {number} number */
  const show = (number) => goTo(`#decision-${decisions[number - 1].move}`);
  return html`
    <p>${sayAll(sentences.slice(0, habit))}</p>
    <div class="verdict habit">
      <p>${sayAll(sentences.slice(habit))}</p>
      ${numbers.map(
        (number) =>
          html`<button class="button" onClick=${() => show(number)}>${t("review.example", { number })}</button>`,
      )}
    </div>
  `;
}

/** @param {{players: string[], points: import("./findings.js").Points, seat: number | null}} props */
function PointsTable({ players, points, seat }) {
  return html`
    <section class="card stack">
      <h2>${t("review.points")}</h2>
      <table class="chance-table points-table">
        <thead>
          <tr>
            <td></td>
            ${[...Object.keys(points[0]), "total"].map(
              (source) => html`<th scope="col">${t(`review.source.${source}`)}</th>`,
            )}
          </tr>
        </thead>
        <tbody>
          ${points.map(Object.values).map(
            (own, number) => html`
              <tr class=${classes(number === seat && "own")}>
                <th scope="row"><bdi>${players[number]}</bdi></th>
                ${own.map((count) => html`<td>${count}</td>`)}
                <td><b>${own.reduce((sum, count) => sum + count)}</b></td>
              </tr>
            `,
          )}
        </tbody>
      </table>
    </section>
  `;
}

/**
 * @param {string} selector
 * @returns {boolean} whether it is on the page
 */
function goTo(selector) {
  const place = /** @type {HTMLElement | null} */ (document.querySelector(selector));
  if (selector !== "h1") place?.scrollIntoView({ block: "center" });
  place?.focus({ preventScroll: true });
  return place !== null;
}

/**
 * Brings the reader back to the decision or the chart that the address names, as soon as that is on the page.
 * @param {URLSearchParams} query
 */
function useReturn(query) {
  const decision = numberIn(query, "decision");
  const pending = useRef(decision !== null ? `#decision-${decision}` : query.has("move") ? "#chances" : "h1");
  useEffect(() => {
    if (pending.current && goTo(pending.current)) pending.current = "";
  });
}

/** @param {{name: string, decisions: Decision[], chances: number[][], links: import("./addresses.js").Links}} props */
function WorstMoves({ name, decisions, chances, links }) {
  return html`
    <div class="stack worst-moves">
      <h2>${t("review.costliest", { name })}</h2>
      <p>${t(decisions.length ? "review.costliest_help" : "review.flawless")}</p>
      <div class="decisions">
        ${decisions.map((decision, index) => {
          const { move, round, played, better, fault, reason, within_noise } = decision;
          // So that the browser's own Back leads here too.
          const leave = () => replaceAddress(links.review({ decision: move }));
          return html`
            <section class="card decision" key=${move} id="decision-${move}" tabindex="-1">
              <h3><span class="pin">${index + 1}</span> ${t("lobby.games.round", { round })}</h3>
              <dl>
                <dt>${t("review.played")}</dt><dd>${say(played)}</dd>
                <dt>${t(within_noise ? "review.perhaps" : "review.better")}</dt><dd>${say(better)}</dd>
                <dt>${t("review.why")}</dt>
                <dd>
                  ${fault && html`<p>${say(fault)}</p>`}
                  <p class=${classes(fault && "after-fault")}>${say(reason)}</p>
                </dd>
              </dl>
              <p class=${classes("verdict", within_noise && "noise")}>${costText(decision, chances)}</p>
              <div class="row even">
                <a class="button" href=${links.decision(move)} onClick=${leave}>${t("review.both_moves")}</a>
                <a class="button primary" href=${links.decision(move, true)} onClick=${leave}>
                  ${t("review.try_again")}
                </a>
              </div>
            </section>
          `;
        })}
      </div>
    </div>
  `;
}
