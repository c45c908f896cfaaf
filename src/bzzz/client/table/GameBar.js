// This module shows the round and its phases, and the way to the help, the chat, the log and the menu.
import { Dialog } from "../lib/Dialog.js";
import { sayAll, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { announce } from "../lib/toasts.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { useTable } from "./context.js";
import { Log } from "./GameLog.js";
import { PACES } from "./playback.js";

export const PHASES = ["production", "share", "work", "flowers", "evening"];

/** @type {Record<import("../lib/types.js").Step, string>} */
export const PHASE_OF = {
  roll: "production",
  assign: "production",
  propose: "share",
  respond: "share",
  cut: "share",
  choose: "share",
  work: "work",
  fist: "flowers",
  leave: "evening",
  over: "over",
};

/** @typedef {{speed: keyof typeof PACES, sound: boolean}} Settings */

/**
 * @param {{helpMode: boolean, onHelpMode: (helpMode: boolean) => void, settings: Settings,
 *   onSettings: (change: Partial<Settings>) => void,
 *   chat?: {open: boolean, unread: number, toggle: () => void} | null,
 *   menu?: import("../lib/ui.js").Children, exit?: import("../lib/ui.js").Children}} props
 */
export function GameBar({ helpMode, onHelpMode, settings, onSettings, chat, menu, exit }) {
  const { ruleset, view, position, board, tap } = useTable();
  const [dialog, setDialog] = useState("");
  const close = () => setDialog("");
  const phase = PHASE_OF[position.step];
  const ahead = position.last_round ? t("table.last_round") : t("table.harvests", { count: position.harvests_left });
  const ending = position.last_round && phase !== "over";
  useEffect(() => void (ending && announce(t("table.last_round"))), [ending]);
  const limit = t("table.about.limit", { round: ruleset.game.max_rounds });
  const about = () => ({
    title: t(`table.phase.${phase}`),
    text: `${t(`table.about.phase.${phase}`)} ${sayAll(board.phases[phase])} ${t("table.about.deck")} ${limit}`,
  });
  const phases = PHASES.map(
    (name) => html`<li class=${name === phase ? "current" : ""}>${t(`table.phase.${name}`)}</li>`,
  );
  /**
   * @type {(name: string, icon: Parameters<typeof Icon>[0]["name"], act: () => void, pressed?: boolean,
   *   unread?: number) => unknown}
   */
  const tool = (name, icon, act, pressed, unread = 0) => html`
    <button
      type="button"
      class="button quiet round"
      data-tool=${name}
      aria-label=${unread ? t("table.chat.unread", { count: unread }) : t(`table.${name}`)}
      title=${t(`table.${name}`)}
      aria-pressed=${pressed}
      onClick=${act}
    >
      <${Icon} name=${icon} />${unread > 0 && html`<b class="unread">${Math.min(unread, 99)}</b>`}
    </button>
  `;
  return html`
    <div class="game-bar">
      ${exit}
      <h1>
        <button type="button" class="round-sign" onClick=${tap(about)}>
          <span>
            ${t("table.round", { round: position.round })}
            <span class="round-phase"> · ${t(`table.phase.${phase}`)}</span>
          </span>
          ${phase !== "over" && html`<small class=${classes(position.last_round && "last")}>${ahead}</small>`}
        </button>
      </h1>
      <ol class="phases" aria-hidden="true" onClick=${tap(about)}>${phases}</ol>
      <div class="tools">
        ${
          Boolean(view.spectators) &&
          html`
            <span class="watching" role="img" aria-label=${t("table.spectators", { count: view.spectators ?? 0 })}>
              <${Icon} name="eye" />${view.spectators}
            </span>
          `
        }
        ${tool("explain", "help", () => onHelpMode(!helpMode), helpMode)}
        ${chat && tool("chat", "chat", chat.toggle, chat.open, chat.unread)}
        ${tool("log", "list", () => setDialog("log"))}
        ${tool("menu", "menu", () => setDialog("menu"))}
      </div>
      ${helpMode && html`<p class=${classes("help-mode-note", chat && "beside-chat")}>${t("table.explain.note")}</p>`}
    </div>
    ${dialog === "log" && html`<${Dialog} title=${t("table.log")} onClose=${close}><${Log} /><//>`}
    ${
      dialog === "menu" &&
      html`
        <${Dialog} title=${t("table.menu")} onClose=${close}>
          <${Preferences} settings=${settings} onChange=${onSettings} />${menu}
        <//>
      `
    }
  `;
}

/** @param {{settings: Settings, onChange: (change: Partial<Settings>) => void}} props */
function Preferences({ settings, onChange }) {
  const speeds = /** @type {Settings["speed"][]} */ (Object.keys(PACES)).map(
    (speed) => html`
      <label>
        <input type="radio" name="speed" checked=${settings.speed === speed} onChange=${() => onChange({ speed })} />
        ${t(`table.speed.${speed}`)}
      </label>
    `,
  );
  return html`
    <fieldset><legend>${t("table.speed")}</legend><div class="speeds">${speeds}</div></fieldset>
    <label class="check">
      <input type="checkbox" checked=${settings.sound} onChange=${() => onChange({ sound: !settings.sound })} />
      ${t("table.sound")}
    </label>
    <p class="muted keys-help">${t("table.keys")}</p>
  `;
}
