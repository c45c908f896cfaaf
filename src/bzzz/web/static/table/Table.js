// The game screen. It holds no rules: the server says what is legal and what happened, and this shows it.
import { language, say, t } from "../lib/i18n.js";
import { Loading } from "../lib/Page.js";
import { useTitle } from "../lib/router.js";
import { useStored } from "../lib/storage.js";
import { classes, html, stylesheet, useEffect, useLayoutEffect, useMemo, useState } from "../lib/ui.js";
import { useArt } from "./art.js";
import { Bar, PHASE_OF } from "./Bar.js";
import { Steady, TableContext } from "./context.js";
import { Dock } from "./Dock.js";
import { useDoubleTapGuard } from "./doubleTap.js";
import { Explanation, useExplanations } from "./Explanation.js";
import { isUndo } from "./history.js";
import { useKeyboard } from "./keyboard.js";
import { Lesson, useLesson } from "./Lesson.js";
import { News } from "./Log.js";
import { Meadow } from "./meadow/Meadow.js";
import { useOutlook } from "./meadow/outlook.js";
import { fly } from "./motion.js";
import { PACES, useMetronome, usePlayback, useSettled } from "./playback.js";
import { Players } from "./Players.js";
import { Results } from "./Results.js";
import { Sky } from "./sky/Sky.js";
import { play, useAudioOnTouch } from "./sounds.js";
import { useTurn } from "./turn.js";

const STYLES = ["table", "dock", "sky", "meadow", "players", "results", "small"];
for (const name of STYLES) stylesheet(new URL(`styles/${name}.css`, import.meta.url));

/** The part of a beat that pieces spend in the air. */
const IN_FLIGHT = 0.72;

/**
 * @typedef {object} Props
 * @property {import("../lib/types.js").Ruleset} ruleset
 * @property {import("../lib/types.js").View} view of a game that has begun
 * @property {import("../lib/types.js").Entry[]} entries all of them, from the start
 * @property {boolean} [online]
 * @property {import("../lib/types.js").Actions} [actions]
 * @property {import("../lib/ui.js").Children} [menu] more for the menu
 * @property {import("../lib/ui.js").Children} [controls] for stepping through a record
 * @property {import("../lib/ui.js").Children} [notice] a line about the table itself, shown by the prompt
 * @property {boolean} [tutorial] whether to guide the first round
 */

/** @param {Props} props */
export function Table(props) {
  const conditions = useArt(props.ruleset);
  return conditions
    ? html`<${Game} key=${props.view.id} ...${props} conditions=${conditions} />`
    : html`<${Loading} />`;
}

/** @param {Props & Pick<import("./context.js").Shared, "conditions">} props */
function Game({
  ruleset,
  view: latest,
  entries,
  online = true,
  actions = {},
  menu,
  controls,
  notice,
  tutorial = false,
  conditions,
}) {
  const view = useSettled(latest, entries);
  const [settings, setSettings] = useStored(
    "table",
    /** @type {import("./Bar.js").Settings} */ ({ speed: "normal", sound: true }),
  );
  /** @param {Partial<import("./Bar.js").Settings>} change */
  const changeSettings = (change) => setSettings((stored) => ({ ...stored, ...change }));
  const pace = PACES[settings.speed] ?? PACES.normal;
  const playback = usePlayback(entries, { yours: view.yours, pace, stepping: Boolean(controls) });
  const { beat, history } = playback;
  const position = beat?.position ?? /** @type {import("../lib/types.js").Position} */ (view.position);

  const owed = Boolean(view.guide?.[0] && !view.guide[0].unasked);
  const lesson = useLesson(view.id, tutorial, { position, beat, asked: owed && !beat });
  const ready = !beat && !lesson && !(view.version < (entries.at(-1)?.version ?? 0));
  const turn = useTurn(view, actions, { ready, undone: isUndo(entries.at(-1)) });
  const outlook = useOutlook(view, turn);
  const { bubble, tap, asking, setAsking, close } = useExplanations(view.id, `${turn?.id} ${language.value}`);
  const [boardWanted, setBoardWanted] = useState(false);
  const results = { shown: position.step === "over" && !boardWanted, toggle: () => setBoardWanted(!boardWanted) };

  useDoubleTapGuard();
  useAudioOnTouch(settings.sound);
  useMetronome(playback, pace, Boolean(lesson));
  useLayoutEffect(() => void (beat?.flights && fly(beat.flights, beat.ms * pace * IN_FLIGHT)), [beat]);
  useEffect(() => void (settings.sound && beat?.sound && !document.hidden && play(beat.sound)), [beat]);
  // A hidden tab's timers crawl, so it rings as soon as the turn comes rather than when the telling ends.
  const called = owed && (Boolean(turn) || document.hidden) && view.prompt;
  useEffect(() => void (settings.sound && called !== false && play("turn")), [called]);
  useTitle(owed ? t("table.title.turn") : t("table.round", { round: position.round }));
  useKeyboard([turn?.id, turn?.from, turn?.veiled, turn?.passing, lesson?.name, results.shown].join(), () => {
    if (bubble) close();
    else if (asking) setAsking(false);
    else turn?.set({ from: turn.bee, passing: false });
  });

  const names = view.seats.map((seat) => seat.name ?? "");
  const acting = beat ? [beat.seat ?? []].flat() : position.to_move;
  // People who share a screen fill their fists one at a time.
  const active = acting.filter((seat) => !turn || seat === turn.seat || !view.yours.includes(seat));
  const shown = [view, position, beat, history, asking, language.value];
  const news = useMemo(() => html`<${News} history=${history} />`, [history, language.value]);
  return html`
    <${TableContext.Provider} value=${{ ruleset, view, position, beat, history, active, turn, outlook, names, conditions, tap }}>
      <main
        class=${classes("game", asking && "asking", results.shown && "ended", turn?.sending && "sending")} style=${{ "--pace": pace }}
        data-phase=${PHASE_OF[position.step]} data-step=${position.step} data-lesson=${lesson?.name}
        data-turn=${turn && !turn.sending ? turn.id : undefined} data-telling=${beat ? (beat.fists ?? "move") : undefined}
      >
        <${Steady} inputs=${[...shown, settings, menu]}>
          <${Bar} asking=${asking} onAsk=${setAsking} settings=${settings} onSettings=${changeSettings} menu=${menu} />
        <//>
        <${Sky} />
        ${results.shown && html`<${Results} />`}
        <${Dock} actions=${actions} online=${online} onSkip=${playback.skip} results=${results} controls=${controls} notice=${notice} />
        ${lesson && html`<${Lesson} lesson=${lesson} />`}
        <${Steady} inputs=${[...shown, outlook, turn?.id, turn?.from, turn?.advice]}><${Meadow} /><//>
        <${Steady} inputs=${[...shown, active.join()]}><${Players} /><//>
        ${news}
        ${beat?.banner && html`<p class="banner" key=${beat.banner.key} aria-hidden="true">${say(beat.banner)}</p>`}
        ${bubble && html`<${Explanation} bubble=${bubble} onClose=${close} />`}
      </main>
    <//>
  `;
}
