import { build } from "../boot.js";
import { seatsAtRisk } from "../device/recovery.js";
import { explain } from "../lib/api.js";
import { useAction } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { language, list, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Piece } from "../lib/Piece.js";
import { addressOf, navigate } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { report, toast } from "../lib/toasts.js";
import { classes, html, useState } from "../lib/ui.js";
import { giveUp, isPlaying, needsYou, openRematch, removeGame, statusText, termsText, useGames } from "./gameStatus.js";
import { decline } from "./rematch.js";
import { joinRematch } from "./seatRequests.js";

/** @typedef {import("./savedGames.js").SavedGame} SavedGame */

const PAGE_SIZE = 3;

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
  const { games, stale, update } = useGames(count);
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
          .map(
            (game) =>
              html`<${Game} key=${game.id} game=${game} onForget=${() => choose(game.id)} onChange=${update} />`,
          )}
      </ul>
      ${
        games.length > count &&
        html`
          <button class="button quiet" onClick=${() => setCount(count + PAGE_SIZE * 3)}>
            ${t("lobby.games.more")}
          </button>
        `
      }
      ${atRisk && html`<p class="note bad">${t("device.unstored")}</p>`}
      ${forgetting && html`<${ForgetDialog} game=${forgetting} onClose=${() => choose("")} />`}
    </section>
  `;
}

/** @param {SavedGame} game */
function pictureOf(game) {
  const { seat, winners = [], covered = [] } = game.standing ?? {};
  const won = winners.some((name, place) => name === game.players?.[seat ?? -1] && !covered.includes(place));
  return won ? "cup-1" : `bee-${seat ?? "ghost"}`;
}

/** @param {{game: SavedGame, onForget: () => void, onChange: () => void}} props */
function Game({ game, onForget, onChange }) {
  const players = list(game.players ?? []) || "BZZZ";
  const { scores, rematch: next } = game.standing ?? {};
  const rematch = openRematch(game);
  const { run, busy } = useAction();
  const join = () => run(() => joinRematch(game.id).then((id) => navigate(`t/${id}`), report));
  const refuse = () => run(() => decline(game.id, next ?? "").then(onChange, report));
  const scored = game.players?.map(
    (name, seat) => html`<span class="game-player"><bdi>${name}</bdi> <b>${scores?.[seat]}</b></span> `,
  );
  return html`
    <li aria-busy=${busy}>
      <a href=${addressOf(`t/${game.id}`)}>
        <${Piece} name=${pictureOf(game)} />
        <span>
          <span class="game-players">${scores ? scored : players}</span>
          <span class=${classes("game-status", needsYou(game) && "badge")}>${statusText(game)}</span>
          <span class="muted">${[termsText(game), ago(game.touched)].filter(Boolean).join(" · ")}</span>
        </span>
      </a>
      <button class="button quiet round" aria-label=${t("lobby.games.forget", { players })} onClick=${onForget}>
        <${Icon} name="close" />
      </button>
      ${
        rematch &&
        html`
          <div class="game-offer">
            <button class="button primary" onClick=${join}>${t(`lobby.games.join_${rematch}`)}</button>
            <button class="button" onClick=${refuse}>${t("lobby.rematch.decline")}</button>
          </div>
        `
      }
    </li>
  `;
}

/** @param {{game: SavedGame, onClose: () => void}} props */
function ForgetDialog({ game, onClose }) {
  const { run } = useAction();
  /** @param {unknown} error */
  const failed = (error) => toast(`${t("lobby.games.forget_failed")} ${explain(error)}`);
  /** @type {(label: string, act: typeof giveUp, primary?: boolean) => import("../lib/ui.js").Children} */
  const choice = (label, act, primary) => html`
    <button class=${classes("button", primary && "primary")}
      onClick=${() => run(() => act(game).then(onClose, failed))}>
      ${t(label)}
    </button>
  `;
  // The site has no other device, and nobody who would be left waiting.
  const seated = isPlaying(game) && !build.site;
  return html`
    <${Dialog} title=${t("lobby.games.forget_title")} onClose=${onClose}>
      <p>${t(`lobby.games.forget_${build.site ? "site" : seated ? "keep" : "only"}`)}</p>
      ${choice("lobby.games.forget_yes", removeGame, !seated)}
      ${seated && html`<p>${t("lobby.games.forget_help")}</p>${choice("lobby.games.give_up", giveUp)}`}
    <//>
  `;
}
