// This module shows the device's results by level, and the level that would suit its player.
import { useAction } from "../lib/async.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { allStored, save } from "../lib/storage.js";
import { classes, html } from "../lib/ui.js";
import { TOP, botAt } from "./levels.js";
import { startTable } from "./newGame.js";
import { levelOfGame, suggestedLevel, useResults, wasHelped } from "./results.js";

/** @typedef {import("../lib/types.js").Result} Result */

const LATEST_SHOWN = 5;

export function Climb() {
  const results = useResults();
  const { run, busy, error } = useAction();
  if (!results.length) return null;
  const levels = [...new Set(results.map(levelOfGame))].sort((a, b) => b - a);
  const suggested = suggestedLevel(results);
  /** @param {number} level */
  const play = (level) => {
    save("level", botAt(level));
    run(startTable);
  };
  return html`
    <section class="card stack climb" aria-busy=${busy}>
      <h2>${t("lobby.climb")}</h2>
      <table>
        <thead>
          <tr>${["level", "won", "latest"].map((key) => html`<th scope="col">${t(`lobby.climb.${key}`)}</th>`)}</tr>
        </thead>
        <tbody>
          ${levels.map(
            (level) => html`<${Level} level=${level} games=${results.filter((game) => levelOfGame(game) === level)} />`,
          )}
        </tbody>
      </table>
      ${!allStored("result:") && html`<p class="note bad">${t("lobby.climb.unstored")}</p>`}
      ${results.some(wasHelped) && html`<p class="muted">${t("lobby.climb.marked")}</p>`}
      ${
        suggested &&
        html`
          <p>${t("lobby.climb.suggestion", { number: suggested })}</p>
          <button class="button" onClick=${() => play(suggested)}>
            <${Icon} name="play" />${t("lobby.climb.play", { number: suggested })}
          </button>
        `
      }
      <${ErrorMessage} error=${error} />
    </section>
  `;
}

/**
 * Offers the ways on from a finished game: the next level, if it was played against one, and home.
 * @param {{view: import("../lib/types.js").View, ruleset: import("../lib/types.js").Ruleset,
 *   children?: import("../lib/ui.js").Children}} props
 */
export function Onward({ view: { result, seats }, ruleset, children }) {
  const { run, busy, error } = useAction();
  const level = result && levelOfGame(result) + 1;
  /** @param {number} next */
  const play = (next) => {
    save("level", botAt(next));
    run(() => startTable({ ruleset, players: seats.length }));
  };
  return html`
    <div class="row onward" aria-busy=${busy}>
      <a class="button" href="./"><${Icon} name="home" />${t("app.home")}</a>
      ${
        level &&
        level <= TOP &&
        html`
          <button type="button" class="button" onClick=${() => play(level)}>
            <${Icon} name="play" />${t("lobby.climb.play", { number: level })}
          </button>
        `
      }
      ${children}
      <${ErrorMessage} error=${error} />
    </div>
  `;
}

/** @param {{level: number, games: Result[]}} props */
function Level({ level, games }) {
  const wins = games.filter(({ won }) => won > 0);
  const helped = wins.filter(wasHelped).length;
  return html`
    <tr>
      <th scope="row"><span>${level}</span></th>
      <td>
        <b>${t("lobby.climb.tally", { won: wins.length, games: games.length })}</b>
        ${helped > 0 && html` <span class="muted">${t("lobby.climb.helped", { count: helped })}</span>`}
      </td>
      <td><div>${games.slice(-LATEST_SHOWN).map((game) => html`<${Mark} game=${game} />`)}</div></td>
    </tr>
  `;
}

/** @param {{game: Result}} props */
function Mark({ game }) {
  const outcome = t(`lobby.climb.game.${game.won === 1 ? "won" : game.won ? "shared" : "lost"}`);
  const help = [game.hints && "hints", game.undos && "undos"].filter(Boolean).join("_");
  const label = help ? t(`lobby.climb.game.${help}`, { outcome }) : outcome;
  const look = classes("outcome", game.won && "won", help && "helped");
  return html`
    <span class=${look} role="img" aria-label=${label} title=${label}>
      <${Icon} name=${game.won ? "check" : "minus"} />
    </span>
  `;
}
