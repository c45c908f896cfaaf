// This module steps through a record on the real table, which it hands a view with no seat of its own.
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { LanguageSwitch } from "../lib/Page.js";
import { navigate } from "../lib/router.js";
import { html, useEffect, useMemo, useState } from "../lib/ui.js";
import { Table } from "../table/Table.js";
import { useAddress } from "./addresses.js";
import { PlayOnDialog } from "./PlayOnDialog.js";
import { downloadRecord } from "../lobby/records.js";

/** @typedef {import("../lobby/records.js").Replay} Replay */

const AUTOPLAY_MS = 1100;

/** @param {{game: Replay, links: import("./addresses.js").Links, seat: number | null, from: number}} props */
export function ReplayViewer({ game, links, seat, from }) {
  const last = game.steps.length - 1;
  /** @param {number} move */
  const within = (move) => Math.max(0, Math.min(last, Math.trunc(move)));
  const [at, setAt] = useState(within(from));
  const [playing, setPlaying] = useState(false);
  const [playingOn, setPlayingOn] = useState(false);
  /** @param {number} move */
  const go = (move) => {
    setPlaying(false);
    setAt(within(move));
  };

  useEffect(() => {
    if (!playing) return;
    if (at === last) return setPlaying(false);
    const timer = setTimeout(() => setAt(at + 1), AUTOPLAY_MS);
    return () => clearTimeout(timer);
  }, [playing, at]);

  useAddress(links.board(at));

  const shown = useMemo(() => tableAt(game, at), [game, at]);
  const review = links.review({ move: at });
  const toggle = () => {
    if (at === last) setAt(0);
    setPlaying(!playing);
  };
  const over = shown.view.position.step === "over";
  const playOn = () => {
    setPlaying(false);
    setPlayingOn(!over);
  };
  const starts = useMemo(
    () => game.steps.flatMap(({ position }, move) => (position.step === "roll" ? move : [])),
    [game],
  );
  const [earlier, later] = [starts.findLast((move) => move < at) ?? 0, starts.find((move) => move > at) ?? last];
  const controls = html`
    <div class="stepper" role="group" aria-label=${t("review.step_through")}>
      <${StepButton} icon="first" label="review.previous_round" idle=${at === 0} onClick=${() => go(earlier)} />
      <${StepButton} icon="back" label="review.previous" idle=${at === 0} onClick=${() => go(at - 1)} />
      <${StepButton}
        icon=${playing ? "pause" : "play"}
        label=${playing ? "review.pause" : "review.play"}
        onClick=${toggle}
      />
      <${StepButton} icon="next" label="review.next" idle=${at === last} onClick=${() => go(at + 1)} />
      <${StepButton} icon="last" label="review.next_round" idle=${at === last} onClick=${() => go(later)} />
      <${MoveSlider} at=${at} last=${last} onChange=${go} />
      <button class="button primary play-on" aria-disabled=${over} onClick=${playOn}>${t("review.play_on")}</button>
    </div>
  `;
  const menu = html`<${ReplayMenu} game=${game} review=${review} />`;
  const exit = html`<${Exit} to=${review} icon="chart" label="review.title" />`;
  const actions = { review: () => navigate(review) };
  return html`
    <${Table} ...${shown} actions=${actions} menu=${menu} exit=${exit} controls=${controls} />
    ${playingOn && html`<${PlayOnDialog} game=${game} at=${at} seat=${seat} onClose=${() => setPlayingOn(false)} />`}
  `;
}

/**
 * An idle one is not disabled, which would drop the keyboard's focus at either end of the game.
 * @param {{icon: string, label: string, idle?: boolean, onClick: () => void}} props
 */
function StepButton({ icon, label, idle, onClick }) {
  return html`
    <button class="button round" aria-label=${t(label)} aria-disabled=${idle} onClick=${onClick}>
      <${Icon} name=${icon} />
    </button>
  `;
}

/** @param {{at: number, last: number, onChange: (move: number) => void}} props */
export function MoveSlider({ at, last, onChange }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const slid = (event) => onChange(event.currentTarget.valueAsNumber);
  return html`
    <label class="move-slider">
      <span>${t("review.move_of", { move: at, last })}</span>
      <input type="range" min="0" max=${last} value=${at} onInput=${slid} />
    </label>
  `;
}

/** @param {{to: string, icon: string, label: string}} props */
export const Exit = ({ to, icon, label }) => html`
  <a class="button round exit" href=${to} aria-label=${t(label)} title=${t(label)}><${Icon} name=${icon} /></a>
`;

/** @param {{game: Replay, review: string}} props */
export function ReplayMenu({ game, review }) {
  return html`
    <div class="menu-buttons">
      <a class="button" href=${review}><${Icon} name="chart" />${t("review.title")}</a>
      <button class="button" onClick=${() => downloadRecord(game.file)}>
        <${Icon} name="download" />${t("review.download")}
      </button>
      <a class="button" href="./"><${Icon} name="home" />${t("app.home")}</a>
      <${LanguageSwitch} />
    </div>
  `;
}

/**
 * Returns what a `Table` needs to show a spectator the position after so many moves.
 * @param {Replay} game
 * @param {number} at
 */
export function tableAt({ players, ruleset, steps }, at) {
  const { version, position } = steps[at];
  const seats = players.map((name) => ({ name, bot: null }));
  const view = { id: null, seats, yours: [], version, prompt: version, position, guide: null };
  return { ruleset, entries: steps.slice(0, at + 1), view };
}
