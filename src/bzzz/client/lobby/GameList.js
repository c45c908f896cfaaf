import { seatsAtRisk } from "../device/recovery.js";
import { explain } from "../lib/api.js";
import { useAction } from "../lib/async.js";
import { Confirm } from "../lib/Dialog.js";
import { language, list, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Piece } from "../lib/Piece.js";
import { addressOf, navigate } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { report, toast } from "../lib/toasts.js";
import { classes, html, useState } from "../lib/ui.js";
import { giveUp, isPlaying, needsYou, openRematch, statusText, useGames } from "./gameStatus.js";
import { isOver } from "./savedGames.js";
import { joinRematch } from "./seatRequests.js";

/** @typedef {import("./savedGames.js").SavedGame} SavedGame */

const PAGE_SIZE = 4;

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

export function GameList() {
  const [count, setCount] = useState(PAGE_SIZE);
  const { games, stale } = useGames(count);
  const atRisk = useStore(seatsAtRisk);
  const [chosen, choose] = useState("");
  const forgetting = games.find(({ id }) => id === chosen);
  if (!games.length) return null;
  return html`
    <section class="card stack home-games">
      <h2>${t("lobby.games")}</h2>
      ${stale && html`<p class="note" role="status">${t("lobby.games.stale")}</p>`}
      <ul class="plain">
        ${games
          .slice(0, count)
          .map((game) => html`<${Game} key=${game.id} game=${game} onForget=${() => choose(game.id)} />`)}
      </ul>
      ${
        games.length > count &&
        html`
          <button class="button quiet" onClick=${() => setCount(count + PAGE_SIZE * 2)}>
            ${t("lobby.games.more")}
          </button>
        `
      }
      ${atRisk && html`<p class="note bad">${t("device.unstored")}</p>`}
      ${forgetting && html`<${ForgetDialog} game=${forgetting} onClose=${() => choose("")} />`}
    </section>
  `;
}

/** @param {{game: SavedGame, onForget: () => void}} props */
function Game({ game, onForget }) {
  const players = list(game.players ?? []) || "BZZZ";
  const rematch = openRematch(game);
  const { run, busy } = useAction();
  const join = () => run(() => joinRematch(game.id).then((next) => navigate(`t/${next}`), report));
  return html`
    <li aria-busy=${busy}>
      <a href=${addressOf(`t/${game.id}`)}>
        <${Piece} name=${isOver(game) ? "cup-1" : `bee-${game.standing?.seat ?? "ghost"}`} />
        <span>
          <b>${players}</b>
          <span class="muted">
            <span class=${classes(needsYou(game) && "badge")}>${statusText(game)}</span> · ${ago(game.touched)}
          </span>
        </span>
      </a>
      <button class="button quiet round" aria-label=${t("lobby.games.forget", { players })} onClick=${onForget}>
        <${Icon} name="close" />
      </button>
      ${rematch && html`<button class="button primary" onClick=${join}>${t(`lobby.games.join_${rematch}`)}</button>`}
    </li>
  `;
}

/** @param {{game: SavedGame, onClose: () => void}} props */
function ForgetDialog({ game, onClose }) {
  const { run } = useAction();
  /** @param {unknown} error */
  const failed = (error) => toast(`${t("lobby.games.forget_failed")} ${explain(error)}`);
  return html`
    <${Confirm}
      title=${t("lobby.games.forget_title")}
      yes=${t("lobby.games.forget_yes")}
      onYes=${() => run(() => giveUp(game).then(onClose, failed))}
      onClose=${onClose}
    >
      ${t(isPlaying(game) ? "lobby.games.forget_help" : "lobby.games.forget_only")}
    <//>
  `;
}
