// The guided first round is short lessons, each given on the real table at the moment that it is needed.
import { say, sayAll, t } from "../lib/i18n.js";
import { useStored } from "../lib/storage.js";
import { LAST, LEFT, isGuiding } from "../lobby/lessons.js";
import { classes, html, useLayoutEffect, useRef } from "../lib/ui.js";
import { Art } from "./sprites.js";
import { useTable } from "./context.js";
import { PHASES, PHASE_OF } from "./GameBar.js";

/**
 * @typedef {{view: import("../lib/types.js").View, position: import("../lib/types.js").Position, asked: boolean,
 *   frame: import("./animation.js").Frame | null}} Moment
 */

/**
 * A lesson is still due once its phase is past, since a skip, a reload or the instant speed can jump over it.
 * @type {(phase: string) => (moment: Moment) => boolean}
 */
const from =
  (phase) =>
  ({ position }) =>
    position.round > 1 || PHASES.indexOf(PHASE_OF[position.step]) >= PHASES.indexOf(phase);
/** @type {(step: string) => (moment: Moment) => boolean} */
const at =
  (step) =>
  ({ position }) =>
    position.step === step;

/**
 * These say when each explanation is due. The game waits for them, and the stylesheet lights their subject.
 * @type {Record<string, (moment: Moment) => boolean>}
 */
const EXPLANATIONS = {
  goal: () => true,
  tokens: () => true,
  flowers: () => true,
  production: ({ position }) => position.round > 1 || position.step !== "roll",
  share: from("share"),
  work: from("work"),
  places: from("work"),
  fist: from("flowers"),
  evening: (moment) => from("evening")(moment) && !moment.frame?.fists,
  round: ({ position }) => position.round > 1,
};
/**
 * These lessons say what to tap, at the first question that needs each, in any round. The table stays live, and
 * starting to answer ends the lesson.
 * @type {Record<string, (moment: Moment) => boolean>}
 */
const EXERCISES = {
  propose: at("propose"),
  respond: at("respond"),
  cut: at("cut"),
  choose: at("choose"),
  send: at("work"),
  tools: ({ view }) => Boolean(view.can_hint && view.can_undo),
};
const FIST = ["token-white", "token-yellow", "token-lilac", "fist-closed"];

/**
 * @param {boolean} begin whether to start guiding. A table that was once guided on this device stays so
 * @param {Moment} moment
 */
export function useLesson(begin, moment) {
  const { view, position, asked } = moment;
  const [stored, setStored] = useStored(`lessons:${view.id}`, /** @type {string[] | null} */ (null));
  useLayoutEffect(() => void (begin && setStored((given) => given ?? [])), [begin]);
  // One exercise a question, or the next would come up under the player's finger.
  const exercised = useRef(-1);

  const given = stored ?? (begin ? [] : [LEFT]);
  // A lesson may hold up the turn and hide the clock, so none is given while a clock runs.
  if (!isGuiding(given) || view.deadline || !view.yours.length || position.step === "over") return null;
  /** @param {typeof EXERCISES} lessons */
  const due = (lessons) => Object.keys(lessons).find((name) => !given.includes(name) && lessons[name](moment));
  const free = exercised.current !== view.prompt;
  // The guide says that you know the game only once it has nothing left to teach.
  const taught = Object.keys({ ...EXPLANATIONS, ...EXERCISES }).every((name) => given.includes(name));
  const name = due(EXPLANATIONS) || (free && (taught ? LAST : asked && due(EXERCISES)));
  if (!name) return null;
  const live = name in EXERCISES;
  /** @param {string} lesson */
  const learn = (lesson) => () => {
    if (live) exercised.current = view.prompt;
    setStored((given) => [...(given ?? []), lesson]);
  };
  return { name, live, next: learn(name), leave: name === LAST ? null : learn(LEFT) };
}

/** @param {{lesson: NonNullable<ReturnType<typeof useLesson>>}} props */
export function Lesson({ lesson: { name, live, next, leave } }) {
  const { ruleset, view, position, conditions, board } = useTable();
  const example = say(conditions[ruleset.flowers[0]?.id ?? position.season.find(Boolean) ?? ruleset.cards[0].id]);
  return html`
    <section class=${classes("lesson", live && "live")} aria-labelledby="lesson-title">
      <h2 id="lesson-title"><${Art} name="bee-${view.yours[0] ?? 0}" />${t(`table.lesson.${name}.title`)}</h2>
      <p id="lesson-text">
        ${name === "tokens" && html`<span class="pictured">${FIST.map((art) => html`<${Art} name=${art} />`)}</span>`}
        ${t(`table.lesson.${name}`, { example, count: position.harvests_left })} ${sayAll(board.lessons[name])}
      </p>
      <div class="row end">
        ${
          leave &&
          html`
            <button type="button" class="button quiet" onClick=${leave}>${t("table.lesson.leave")}</button>
          `
        }
        <button
          key=${name}
          type="button"
          class="button primary"
          data-first
          aria-describedby="lesson-title lesson-text"
          onClick=${next}
        >
          ${t(leave ? "table.lesson.next" : "table.lesson.finish")}
        </button>
      </div>
    </section>
  `;
}
