// The game screen holds no rules: the server says what is legal and what happened, and this shows it.
import { language, say, t } from "../lib/i18n.js";
import { Loading } from "../lib/Page.js";
import { useTitle } from "../lib/router.js";
import { useStored } from "../lib/storage.js";
import { classes, html, useEffect, useLayoutEffect, useMemo, useState } from "../lib/ui.js";
import { useArt } from "./sprites.js";
import { GameBar, PHASE_OF } from "./GameBar.js";
import { Speech } from "./chat/Speech.js";
import { useDelayedClock } from "./delay.js";
import { Memoized, TableContext } from "./context.js";
import { PromptBar } from "./PromptBar.js";
import { Tooltip, useTooltip } from "./Tooltip.js";
import { isUndo } from "./history.js";
import { useKeyboard } from "./keyboard.js";
import { Lesson, useLesson } from "./Tutorial.js";
import { RecentLog } from "./GameLog.js";
import { Meadow } from "./meadow/Meadow.js";
import { useOutlook } from "./meadow/outlook.js";
import { runTweens } from "./tween.js";
import { PACES, useAutoAdvance, usePlayback, useSyncedView } from "./playback.js";
import { Players } from "./Players.js";
import { Results } from "./Results.js";
import { Sky } from "./sky/Sky.js";
import { play, useAudioOnTouch } from "./sounds.js";
import { exampleTurn, useTurn } from "./turn.js";

/** This is the part of a frame that pieces spend moving. */
const TWEEN_SHARE = 0.8;

/**
 * @typedef {object} Props
 * @property {import("../lib/types.js").Ruleset} ruleset
 * @property {import("../lib/types.js").View} view of a game that has begun
 * @property {import("../lib/types.js").Entry[]} entries all of them, from the start
 * @property {boolean} [online]
 * @property {import("../lib/types.js").Actions} [actions]
 * @property {import("../lib/ui.js").Children} [menu] more for the menu
 * @property {import("../lib/ui.js").Children} [exit] a link in the top corner, to the page that this belongs to
 * @property {import("../lib/ui.js").Children} [controls] for stepping through a record
 * @property {import("./turn.js").Example | null} [example] a move to show; `controls` then take the prompt's place
 * @property {import("../lib/types.js").Notice | null} [notice]
 * @property {import("./chat/useChat.js").ChatState | null} [chat]
 * @property {import("../lib/ui.js").Children} [inResults] more for the results
 * @property {boolean} [tutorial] whether to start guiding the first round
 */

/** @param {Props} props */
export function Table(props) {
  const words = useArt(props.ruleset);
  return words ? html`<${Game} key=${props.view.id} ...${props} ...${words} />` : html`<${Loading} />`;
}

/** @param {Props & import("./context.js").Words} props */
function Game({
  ruleset,
  view: latest,
  entries,
  online = true,
  actions = {},
  menu,
  exit,
  controls,
  example,
  notice,
  chat,
  inResults,
  tutorial = false,
  conditions,
  board,
}) {
  const view = useSyncedView(latest, entries);
  const [settings, setSettings] = useStored(
    "table",
    /** @type {import("./GameBar.js").Settings} */ ({ speed: "normal", sound: true }),
  );
  /** @param {Partial<import("./GameBar.js").Settings>} change */
  const changeSettings = (change) => setSettings((stored) => ({ ...stored, ...change }));
  const chosenPace = PACES[settings.speed] ?? PACES.normal;
  const halted = Boolean(view.vote || view.paused);
  const yourTurn = Boolean(view.guide?.[0] && !view.guide[0].unasked && !halted);
  const playback = usePlayback(entries, { yours: view.yours, pace: chosenPace, stepping: view.id === null });
  const pace = useDelayedClock(view, playback, chosenPace, actions.delay);
  const { frame, history } = playback;
  const position = frame?.position ?? /** @type {import("../lib/types.js").Position} */ (view.position);

  const caughtUp = !frame && !(view.version < (entries.at(-1)?.version ?? 0));
  const lesson = useLesson(tutorial, { view, position, frame, asked: yourTurn && caughtUp });
  const paused = Boolean(lesson && !lesson.live);
  const asked = useTurn(view, actions, {
    ready: caughtUp && !paused && !halted,
    undone: isUndo(entries.at(-1)),
    onAnswering: lesson?.live ? lesson.next : undefined,
  });
  const turn = useMemo(() => example && exampleTurn(view, example), [example?.move]) ?? asked;
  const outlook = useOutlook(view, turn, actions.ask);
  const { tooltip, tap, helpMode, setHelpMode, close } = useTooltip(
    actions.ask,
    `${turn?.id} ${turn?.concealed} ${language.value}`,
    !example,
  );
  const chatting = Boolean(chat?.open);
  const [boardWanted, setBoardWanted] = useState(false);
  const results = { shown: position.step === "over" && !boardWanted, toggle: () => setBoardWanted(!boardWanted) };

  useAudioOnTouch(settings.sound);
  useAutoAdvance(playback, pace, paused);
  useLayoutEffect(() => void (frame?.tweens && runTweens(frame.tweens, frame.ms * pace * TWEEN_SHARE)), [frame]);
  useEffect(() => void (settings.sound && frame?.sound && !document.hidden && play(frame.sound)), [frame]);
  // A hidden tab's timers crawl, so it sounds as soon as the turn comes rather than when the animation ends.
  const called = yourTurn && (Boolean(turn) || document.hidden) && view.prompt;
  useEffect(() => void (settings.sound && called !== false && play("turn")), [called]);
  useTitle(yourTurn ? t("table.title.turn") : t("table.round", { round: position.round }));
  const question = [turn?.id, turn?.hints, turn?.concealed, turn?.passing, paused, results.shown].join();
  useKeyboard([question, turn?.from, lesson?.name, notice?.urgent].join(), () => {
    if (tooltip) close();
    else if (helpMode) setHelpMode(false);
    else turn?.set({ from: turn.bee, passing: false });
  });

  const names = view.seats.map((seat) => seat.name ?? "");
  const acting = frame ? [frame.seat ?? []].flat() : position.to_move;
  // People who share a screen fill their fists one at a time.
  const active = acting.filter((seat) => !turn || seat === turn.seat || !view.yours.includes(seat));
  const shown = [view, position, frame, history, helpMode, language.value];
  const laidOut = [question, turn?.draft, turn?.from, turn?.hintMove, turn?.concealed && turn.sending];
  const said = { message: chat?.latest, hidden: chatting || chat?.muted };
  const recentLog = useMemo(() => html`<${RecentLog} history=${history} names=${names} />`, [history, language.value]);
  const table = { ruleset, view, position, frame, history, names, conditions, board };
  return html`
    <${TableContext.Provider} value=${{ ...table, active, turn, question, outlook, tap }}>
      <main
        class=${classes(
          "game",
          helpMode && "help-mode",
          results.shown && "ended",
          asked?.sending && "sending",
          chatting && "chatting",
        )}
        data-paused=${paused ? "" : undefined}
        style=${{ "--pace": pace }}
        data-phase=${PHASE_OF[position.step]}
        data-step=${position.step}
        data-lesson=${lesson?.name}
        data-turn=${turn && !turn.sending ? turn.id : undefined}
        data-animating=${frame ? (frame.fists ?? "move") : undefined}
      >
        <${Memoized} inputs=${[...shown, settings, menu, chatting, chat?.unread]}>
          <${GameBar}
            helpMode=${helpMode}
            onHelpMode=${setHelpMode}
            settings=${settings}
            onSettings=${changeSettings}
            menu=${menu}
            exit=${exit}
            chat=${chat && { open: chatting, unread: chat.unread, toggle: chat.toggle }}
          />
        <//>
        <${Memoized} inputs=${[...shown, ...laidOut, active.join()]}><${Sky} /><//>
        ${results.shown && html`<${Results}>${inResults}<//>`}
        ${
          example
            ? controls
            : html`
              <${PromptBar}
                actions=${actions}
                online=${online}
                playback=${playback}
                results=${results}
                controls=${controls}
                notice=${notice}
              />
            `
        }
        ${lesson && html`<${Lesson} lesson=${lesson} />`}
        <${Memoized} inputs=${[...shown, outlook, question, turn?.from, turn?.hintMove]}><${Meadow} /><//>
        <${Memoized} inputs=${[...shown, active.join(), said.message?.number, said.hidden]}>
          <${Players}>${chat && html`<${Speech} ...${said} players=${names.length} />`}<//>
        <//>
        ${recentLog}
        ${frame?.banner && html`<p class="banner" key=${frame.banner.key} aria-hidden="true">${say(frame.banner)}</p>`}
        ${tooltip && html`<${Tooltip} tooltip=${tooltip} onClose=${close} />`}
      </main>
    <//>
  `;
}
