// Steps through a record on the real table, which it hands a view with no seat of its own.
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { LanguageSwitch } from "../lib/Page.js";
import { navigate } from "../lib/router.js";
import { html, useEffect, useMemo, useState } from "../lib/ui.js";
import { Table } from "../table/Table.js";
import { downloadRecord } from "./records.js";

const AUTOPLAY_MS = 1100;

/** @param {{game: import("./records.js").Replay, links: import("./ReplayPage.js").Links, from: number}} props */
export function ReplayViewer({ game, links, from }) {
  const { players, ruleset, steps, file } = game;
  const last = steps.length - 1;
  /** @param {number} move */
  const within = (move) => Math.max(0, Math.min(last, Math.trunc(move)));
  const [at, setAt] = useState(within(from));
  const [playing, setPlaying] = useState(false);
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

  const shown = useMemo(
    () => ({ entries: steps.slice(0, at + 1), view: spectatorView(players, steps[at]) }),
    [game, at],
  );
  const finished = steps[last].position.step === "over";
  const actions = { review: () => navigate(links.review) };
  const menu = html`
    <div class="menu-buttons">
      ${finished && html`<a class="button" href=${links.review}><${Icon} name="chart" />${t("review.title")}</a>`}
      <button class="button" onClick=${() => downloadRecord(file)}>
        <${Icon} name="download" />${t("review.download")}
      </button>
      <a class="button" href="./"><${Icon} name="home" />${t("app.home")}</a>
      <${LanguageSwitch} />
    </div>
  `;
  const toggle = () => {
    if (at === last) setAt(0);
    setPlaying(!playing);
  };
  const controls = html`
    <div class="stepper" role="group" aria-label=${t("review.step_through")}>
      <${StepButton} icon="back" label="review.previous" idle=${at === 0} onClick=${() => go(at - 1)} />
      <${StepButton}
        icon=${playing ? "pause" : "play"}
        label=${playing ? "review.pause" : "review.play"}
        onClick=${toggle}
      />
      <${StepButton} icon="next" label="review.next" idle=${at === last} onClick=${() => go(at + 1)} />
      <${MoveSlider} at=${at} last=${last} onChange=${go} />
    </div>
  `;
  return html`<${Table} ruleset=${ruleset} ...${shown} online actions=${actions} menu=${menu} controls=${controls} />`;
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

/** @type {(players: string[], step: import("./records.js").Step) => object} */
function spectatorView(players, { version, position }) {
  const seats = players.map((name) => ({ name, bot: null }));
  return { id: null, seats, yours: [], version, prompt: version, position, guide: null, deadline: null, spectators: 0 };
}
