import { get } from "../lib/api.js";
import { Confirm } from "../lib/Dialog.js";
import { language, list, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Piece } from "../lib/Piece.js";
import { mayBeDeleted } from "../lib/storage.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { forgetGame, savedGames, saveStatus } from "./savedGames.js";

/** @typedef {import("./savedGames.js").SavedGame} SavedGame */

const PAGE_SIZE = 4;

/** @param {SavedGame} game */
const isOver = ({ standing }) => Boolean(standing?.winners?.length);

/** @param {SavedGame} game */
function statusText({ standing = {} }) {
  const { round, winners, yourTurn } = standing;
  if (winners?.length) return t("lobby.games.won", { count: winners.length, winners });
  if (!round) return t("lobby.games.not_started");
  return t(yourTurn ? "lobby.games.your_turn" : "lobby.games.round", { round });
}

/** @param {number} time */
function ago(time) {
  const format = new Intl.RelativeTimeFormat(language.value, { numeric: "auto", style: "short" });
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return format.format(0, "second");
  if (minutes < 60) return format.format(-minutes, "minute");
  return minutes < 24 * 60
    ? format.format(-Math.floor(minutes / 60), "hour")
    : format.format(-Math.floor(minutes / 60 / 24), "day");
}

/** This device's games, those still being played first. */
export function GameList() {
  const [games, setGames] = useState(savedGames);
  const [count, setCount] = useState(PAGE_SIZE);
  const [forgetting, setForgetting] = useState("");
  const shown = [...games.filter((game) => !isOver(game)), ...games.filter(isOver)].slice(0, count);

  useEffect(() => {
    // Others may have moved meanwhile. If the server cannot say, the list is still right as of the last visit.
    const asked = shown
      .filter((game) => !isOver(game))
      .map(({ id, key }) => get(`api/tables/${id}`, { key }).then(saveStatus));
    Promise.allSettled(asked).then(() => setGames(savedGames()));
  }, [count]);

  const forget = () => {
    forgetGame(forgetting);
    setForgetting("");
    setGames(savedGames());
  };
  if (!games.length) return null;
  return html`
    <section class="card stack home-games">
      <h2>${t("lobby.games")}</h2>
      <ul class="plain">
        ${shown.map((game) => {
          const players = list(game.players ?? []) || "BZZZ";
          return html`
            <li key=${game.id}>
              <a href="t/${game.id}">
                <${Piece} name=${isOver(game) ? "cup-1" : `bee-${game.standing?.seat ?? "ghost"}`} />
                <span>
                  <b>${players}</b>
                  <span class="muted">
                    <span class=${classes(game.standing?.yourTurn && "badge")}>
                      ${statusText(game)}
                    </span> · ${ago(game.touched)}
                  </span>
                </span>
              </a>
              <button
                class="button quiet round"
                aria-label=${t("lobby.games.forget", { players })}
                onClick=${() => setForgetting(game.id)}
              >
                <${Icon} name="close" />
              </button>
            </li>
          `;
        })}
      </ul>
      ${
        games.length > count &&
        html`
          <button class="button quiet" onClick=${() => setCount(count + PAGE_SIZE * 2)}>
            ${t("lobby.games.more")}
          </button>
        `
      }
      ${mayBeDeleted && !games.every(isOver) && html`<p class="muted">${t("lobby.games.safari")}</p>`}
      ${
        forgetting &&
        html`
          <${Confirm}
            title=${t("lobby.games.forget_title")}
            yes=${t("lobby.games.forget_yes")}
            onYes=${forget}
            onClose=${() => setForgetting("")}
          >
            ${t("lobby.games.forget_help")}
          <//>
        `
      }
    </section>
  `;
}
