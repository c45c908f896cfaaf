// This module holds the ladder of bots, and the level that this device has chosen. Levels count from 1.
import { build } from "../boot.js";
import { load, useStored } from "../lib/storage.js";
import { t } from "../lib/i18n.js";
import { Piece } from "../lib/Piece.js";
import { classes, html, useId } from "../lib/ui.js";

export const LADDER = build.ladder;
export const TOP = LADDER.length;
const GENTLE = 2;

/** @param {number} level */
export const botAt = (level) => LADDER[Math.min(level, TOP) - 1];
export const GENTLE_BOT = botAt(GENTLE);

/**
 * @param {string} bot
 * @returns {number} 0 for a bot that is not on the ladder
 */
export function levelOf(bot) {
  const name = Object.entries(build.aliases).find(([alias]) => alias === bot.split(":")[0])?.[1] ?? bot;
  return LADDER.indexOf(name) + 1 || Number(/^level:(\d+)$/.exec(name)?.[1] ?? 0);
}

/** @param {string} stored */
const storedLevel = (stored) => Math.min(TOP, levelOf(stored) || GENTLE);

export const chosenBot = () => botAt(storedLevel(load("level", "")));

/** @returns {[level: number, choose: (level: number) => void]} */
export function useLevel() {
  const [stored, store] = useStored("level", "");
  return [storedLevel(stored), (level) => store(botAt(level))];
}

/**
 * Draws the ladder as rising steps. An unseen native slider lies over them and takes the input.
 * @param {{level: number, onChange: (level: number) => void}} props
 */
export function LevelSlider({ level, onChange }) {
  const id = useId();
  /** @param {{currentTarget: HTMLInputElement}} event */
  const slide = (event) => onChange(event.currentTarget.valueAsNumber);
  /**
   * On an iPhone, a slider by itself follows only a drag of its thumb.
   * @param {PointerEvent & {currentTarget: HTMLInputElement}} event
   */
  const tap = ({ pointerType, clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    if (pointerType !== "mouse") onChange(Math.max(1, Math.min(TOP, Math.ceil(((clientX - left) / width) * TOP))));
  };
  const value = t("lobby.level.value", { number: level, top: TOP });
  return html`
    <div class="ladder" style=${{ "--levels": TOP }}>
      <label class="ladder-label" for=${id}>${t("lobby.level")}</label>
      <div class="ladder-track">
        <div class="ladder-steps" aria-hidden="true">
          ${LADDER.map(
            (_, index) => html`
              <span class=${classes(index < level && "reached", index + 1 === level && "chosen")}
                style=${{ "--rise": index / (TOP - 1) }}>
                ${index + 1 === level && html`<${Piece} name="bee-0" />`}${index + 1}
              </span>
            `,
          )}
        </div>
        <input id=${id} type="range" min="1" max=${TOP} value=${level} onInput=${slide} onPointerUp=${tap}
          aria-valuetext=${value} aria-describedby="${id}-ends" />
      </div>
      <p class="ladder-ends muted" aria-hidden="true">
        <span>${t("lobby.level.gentle")}</span><b>${value}</b><span>${t("lobby.level.strong")}</span>
      </p>
      <p id="${id}-ends" hidden>${t("lobby.level.ends", { top: TOP })}</p>
    </div>
  `;
}
