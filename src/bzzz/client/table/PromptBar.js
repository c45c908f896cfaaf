// This module shows the one line that says whose turn it is and what they are to do, and at most four buttons.
import { language, say, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { report } from "../lib/toasts.js";
import { classes, html, useLayoutEffect, useRef } from "../lib/ui.js";
import { outcomeText } from "../lobby/labels.js";
import { Art } from "./sprites.js";
import { Clock } from "./Clock.js";
import { useTable } from "./context.js";
import { seatOf } from "./history.js";
import { promptFor } from "./prompt.js";

/**
 * @typedef {object} Props
 * @property {import("../lib/types.js").Actions} actions
 * @property {boolean} online
 * @property {ReturnType<typeof import("./playback.js").usePlayback>} playback
 * @property {{shown: boolean, toggle: () => void}} results
 * @property {import("../lib/ui.js").Children} [controls]
 * @property {import("../lib/types.js").Notice | null} [notice]
 */

/** @param {Props} props */
export function PromptBar({ actions, online, playback, results, controls, notice }) {
  const table = useTable();
  const { view, position, frame, turn, active, names } = table;
  const leading = online && notice && (notice.urgent || (notice.buttons?.length && !turn)) ? notice : null;
  const asked = turn && !leading ? promptFor(turn, position, names) : null;
  const over = !frame && position.step === "over";
  // Someone stepping through a record wants to know what the move was, not who is thinking.
  const recalled = controls && !over && table.history.at(-1)?.events[0];
  const seat =
    leading?.seat ?? turn?.seat ?? (over ? position.winners[0] : recalled && !frame ? seatOf(recalled) : active[0]);

  /** @type {(act: () => unknown) => () => void} */
  const reporting = (act) => () => Promise.resolve(act()).catch(report);
  /** @type {import("./prompt.js").Button[]} */
  const buttons = asked?.buttons ?? [];
  if (over) {
    buttons.push({ name: results.shown ? "board" : "results", act: results.toggle });
    if (actions.review) buttons.push({ name: "review", act: reporting(actions.review) });
    const rematch = view.yours.length ? (view.rematch ? "join_rematch" : "rematch") : view.rematch && "watch_rematch";
    if (actions.rematch && rematch && !leading)
      buttons.push({ name: rematch, primary: true, act: reporting(actions.rematch) });
  }
  const answers = buttons.map(
    ({ name, act, primary, hinted }, index) => html`
      <button
        key=${buttons.length - index}
        type="button"
        class=${classes("button answer", primary && "primary", hinted && "hinted")}
        data-answer=${name}
        aria-disabled=${turn?.sending}
        onClick=${() => turn?.sending || act()}
      >
        ${t(`table.button.${name}`)}
      </button>
    `,
  );
  const prompt = useShrinkToFit([asked?.text, leading?.text, turn?.hint, turn?.sending, frame, view, language.value]);
  const undo = !frame && !leading?.urgent && (view.can_undo || view.can_ask_undo) && actions.undo;
  const undoLabel = view.can_undo ? "undo" : "ask_undo";
  const deadline = view.seats[view.guide?.[0]?.seat ?? -1]?.deadline ?? view.deadline;
  const aside = !leading && notice?.text;
  // Moves follow each other faster than their sentences can be read, so each stays for one more.
  const earlier = !leading && !aside && !controls && playback.previous;
  const hint = turn && !leading && !turn.concealed && view.can_hint && turn.requestHint;
  return html`
    <section class=${classes("prompt-bar", leading ? "noticed" : turn && "yours")} aria-label=${t("table.dock")}>
      <div class="offline-sign" role="status">
        ${!online && html`<p class="offline"><${Icon} name="wifi" />${t("table.offline")}</p>`}
      </div>
      <div class="prompt" ref=${prompt}>
        ${seat !== undefined && html`<${Art} name="bee-${seat}" />`}
        <p role="status">
          ${
            leading?.text ??
            (!frame &&
              (asked ? html`<${PromptText} text=${asked.text} />` : recalled ? say(recalled.says) : waiting(table)))
          }
        </p>
        ${frame && !leading && html`<p aria-hidden="true">${say(frame.says)}</p>`}
        ${deadline && html`<${Clock} deadline=${deadline} />`}
        ${frame && !controls && !leading && html`<${Skip} onSkip=${playback.skip} />`}
      </div>
      <div class="prompt-buttons" data-once data-question="${table.question} ${leading?.text}">
        ${earlier && html`<p class="earlier" aria-hidden="true">${say(earlier.says)}</p>`}
        ${undo && html`<${ToolButton} name="undo" label=${undoLabel} act=${reporting(undo)} />`}
        ${hint && html`<${ToolButton} name="hint" act=${hint} />`}
        <div class="prompt-notice" role="status">
          ${!turn && online && aside && html`<span>${aside}</span>`}
        </div>
        ${answers}
        ${leading?.buttons?.map((button) => html`<${NoticeButton} key=${button.label} ...${button} />`)}
      </div>
      ${controls && html`<div class="prompt-controls">${controls}</div>`}
    </section>
  `;
}

/**
 * It goes away by itself, so it stands where no other button ever does.
 * @param {{onSkip: () => void}} props
 */
const Skip = ({ onSkip }) => html`
  <button type="button" class="button skip" data-action="skip" onClick=${onSkip}>
    <${Icon} name="skip" />${t("table.button.skip")}
  </button>
`;

/** @param {NonNullable<import("../lib/types.js").Notice["buttons"]>[0]} props */
function NoticeButton({ label, act, primary }) {
  const press = () => act().catch(report);
  return html`
    <button type="button" class=${classes("button notice-button", primary && "primary")} onClick=${press}>
      ${label}
    </button>
  `;
}

/** @param {{name: "undo" | "hint", label?: string, act: () => void}} props */
const ToolButton = ({ name, label = name, act }) => html`
  <button
    type="button"
    class="button tool-button round"
    data-action=${name}
    aria-label=${t(`table.button.${label}`)}
    title=${t(`table.button.${label}`)}
    onClick=${act}
  >
    <${Icon} name=${name} />
  </button>
`;

/** @param {{text: string}} props */
function PromptText({ text }) {
  const { view, turn, names } = useTable();
  if (turn?.sending) return t("table.sending");
  if (typeof turn?.hint === "string") return t(`table.hint.${turn.hint}`);
  if (turn?.hint) return html`<strong>${t("table.hint")}</strong> ${say(turn.hint.says)}`;
  const who = view.yours.length > 1 ? t("table.turn.named", { name: names[turn?.seat ?? 0] }) : t("table.turn.yours");
  return html`<strong>${view.task ?? who}</strong> ${text}`;
}

/** @param {import("./context.js").TableState} table */
function waiting({ view, position, names }) {
  const { step, to_move, winners } = position;
  if (step === "over") return outcomeText(view.seats, winners);
  if (view.unattended) return t("table.unattended");
  if (view.compiling) return t("table.compiling");
  if (view.guide?.[0]?.unasked) return t(`table.unasked.${step}`);
  const away = to_move.filter(
    (seat) => !view.seats[seat].bot && !view.seats[seat].stand_in && view.seats[seat].present === false,
  );
  const awaited = away.length ? away : to_move;
  return t(`table.wait.${away.length ? "away" : step}`, {
    count: awaited.length,
    names: awaited.map((seat) => names[seat]),
  });
}

/**
 * Sets a long sentence smaller, since a prompt that grew would move the flowers from under the player's finger.
 * @param {unknown[]} sources whatever the sentence follows from
 */
function useShrinkToFit(sources) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const prompt = /** @type {HTMLElement} */ (ref.current);
    prompt.classList.remove("long");
    prompt.classList.toggle("long", prompt.offsetHeight > parseFloat(getComputedStyle(prompt).minHeight) + 1);
  }, sources);
  return ref;
}
