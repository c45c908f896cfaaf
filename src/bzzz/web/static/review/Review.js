// The coach's review of a finished game.
import { get, post } from "../lib/api.js";
import { pause, useFetched } from "../lib/async.js";
import { say, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Page } from "../lib/Page.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { classes, html, useState } from "../lib/ui.js";
import { savedGames } from "../lobby/savedGames.js";
import { WinChanceChart } from "./WinChanceChart.js";
import { downloadRecord } from "./records.js";

/** @typedef {import("../lib/i18n.js").Phrase} Phrase */
/** @typedef {import("./records.js").Replay} Replay */
/** @typedef {import("./ReplayPage.js").Links} Links */
/**
 * @typedef {{move: number, round: number, played: Phrase, better: Phrase, loss: number, margin: number,
 *   within_noise: boolean}} Decision
 */
/** @typedef {{chances: number[][], decisions: Decision[][]}} Findings */

const POLL_MS = 1000;

/** A review takes seconds to make, and its reader goes to the board and back. @type {WeakMap<Replay, Findings>} */
const made = new WeakMap();

/** @param {{game: Replay, links: Links, table?: string}} props */
export function Review({ game, links, table }) {
  const [status, setStatus] = useState("working");
  const { value, error, again } = useFetched(
    async (signal) => {
      while (!made.has(game) && !signal.aborted) {
        const answer = await (table
          ? get(`api/tables/${table}/review`, { signal })
          : post("api/review", game.file, { signal }));
        if (answer.status) {
          setStatus(answer.status);
          await pause(POLL_MS);
        } else made.set(game, answer);
      }
      return made.get(game);
    },
    [game],
  );

  const own = savedGames().find(({ id }) => id === table)?.standing?.seat;
  const seats = [...game.players.keys()].sort((a, b) => Number(b === own) - Number(a === own));
  return html`
    <${Page} title=${t("review.title")}>
      <div class="row">
        ${table && html`<a class="button" href="t/${table}"><${Icon} name="back" />${t("review.to_table")}</a>`}
        <a class="button" href=${links.board()}><${Icon} name="play" />${t("review.step_through")}</a>
        <button class="button" onClick=${() => downloadRecord(game.file)}>
          <${Icon} name="download" />${t("review.download")}
        </button>
      </div>
      ${
        error &&
        html`
          <${ErrorMessage} error=${error} />
          <div><button class="button" onClick=${again}>${t("app.retry")}</button></div>
        `
      }
      ${
        !value &&
        !error &&
        html`
          <div class="card stack thinking" role="status">
            <${Piece} name="bee-wild" /><p>${t(`review.${status}`)}</p>
          </div>
        `
      }
      ${
        value &&
        html`
          <${WinChanceChart} game=${game} chances=${value.chances} links=${links} />
          <h2>${t("review.costliest")}</h2>
          <p>${t("review.costliest_help")}</p>
          <div class="columns worst-moves">
            ${seats.map(
              (seat) => html`
                <${WorstMoves}
                  seat=${seat}
                  name=${game.players[seat]}
                  decisions=${value.decisions[seat]}
                  links=${links}
                />
              `,
            )}
          </div>
        `
      }
    <//>
  `;
}

/** @param {{seat: number, name: string, decisions: Decision[], links: Links}} props */
function WorstMoves({ seat, name, decisions, links }) {
  /** @param {number} share */
  const points = (share) => Math.round(share * 1000) / 10;
  return html`
    <section class="card stack">
      <h3><${Piece} name="bee-${seat}" /><bdi>${name}</bdi></h3>
      ${decisions.length === 0 && html`<p>${t("review.flawless")}</p>`}
      <div>
        ${decisions.map(
          ({ move, round, played, better, loss, margin, within_noise }) => html`
            <div class="decision">
              <div class="decision-head">
                <b>${t("lobby.games.round", { round })}</b>
                <a class="button quiet" href=${links.board(move)}>${t("review.on_board")}</a>
              </div>
              <dl>
                <dt>${t("review.played")}</dt><dd>${say(played)}</dd>
                <dt>${t(within_noise ? "review.perhaps" : "review.better")}</dt><dd>${say(better)}</dd>
              </dl>
              <p class=${classes("verdict", within_noise && "noise")}>
                ${t(within_noise ? "review.noise" : "review.cost", { loss: points(loss), margin: points(margin) })}
              </p>
            </div>
          `,
        )}
      </div>
    </section>
  `;
}
