// The guided first round: short lessons, each given on the real table at the moment that it is needed.
import { say, sayAll, t } from "../lib/i18n.js";
import { load, useStored } from "../lib/storage.js";
import { html } from "../lib/ui.js";
import { Art } from "./sprites.js";
import { useTable } from "./context.js";

/**
 * @typedef {{position: import("../lib/types.js").Position, asked: boolean,
 *   frame: import("./animation.js").Frame | null}} Moment
 */

/** @type {(...steps: string[]) => (moment: Moment) => boolean} */
const during =
  (...steps) =>
  ({ position }) =>
    steps.includes(position.step);
/** @type {(step: string) => (moment: Moment) => boolean} */
const whenAsked =
  (step) =>
  ({ position, asked }) =>
    asked && position.step === step;

/** When each lesson is due. The stylesheet lights the part of the table that it is about. */
const LESSONS = {
  goal: () => true,
  flowers: () => true,
  production: during("assign"),
  share: during("propose", "respond", "cut", "choose"),
  propose: whenAsked("propose"),
  respond: whenAsked("respond"),
  cut: whenAsked("cut"),
  choose: whenAsked("choose"),
  work: during("work"),
  places: during("work"),
  fist: during("fist"),
  /** @param {Moment} moment */
  evening: ({ position, frame }) => position.step === "leave" && !frame?.fists,
};
/** A first round does not ask every question of the share-out, so these are also given later, when first needed. */
const GESTURES = ["propose", "respond", "cut", "choose"];
const LAST = "end";
const LEFT = "left";

/**
 * @param {string | null} table its id
 * @param {boolean} wanted
 * @param {Moment} moment
 */
export function useLesson(table, wanted, moment) {
  // Release 1 kept one table's lessons only.
  const single = load("lessons", { table, given: /** @type {string[]} */ ([]) });
  const [given, setGiven] = useStored(`lessons:${table}`, single.table === table ? single.given : []);
  if (!wanted || given.includes(LEFT)) return null;
  const finished = moment.position.round > 1 || moment.position.step === "over";
  const due = Object.entries(LESSONS).flatMap(([name, isDue]) => (isDue(moment) ? name : []));
  const name = (finished ? [LAST, ...due.filter((name) => GESTURES.includes(name))] : due).find(
    (name) => !given.includes(name),
  );
  if (!name) return null;
  /** @param {string} lesson */
  const learn = (lesson) => () => setGiven((stored) => [...stored, lesson]);
  return { name, next: learn(name), leave: name === LAST ? null : learn(LEFT) };
}

/** @param {{lesson: NonNullable<ReturnType<typeof useLesson>>}} props */
export function Lesson({ lesson: { name, next, leave } }) {
  const { ruleset, view, position, conditions, board } = useTable();
  const example = say(conditions[ruleset.flowers[0]?.id ?? position.season.find(Boolean) ?? ruleset.cards[0].id]);
  return html`
    <section class="lesson" aria-labelledby="lesson-title">
      <h2 id="lesson-title"><${Art} name="bee-${view.yours[0] ?? 0}" />${t(`table.lesson.${name}.title`)}</h2>
      <p id="lesson-text">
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
