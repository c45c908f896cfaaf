// This module holds the question that the device is asked, and its answer. Nothing is sent until `send`.
import { ApiError } from "../lib/api.js";
import { pause } from "../lib/async.js";
import { report } from "../lib/toasts.js";
import { useEffect, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { useNoReload } from "../lib/upgrade.js";
import { minus } from "./tokenGroups.js";

/** @typedef {import("../lib/types.js").Move} Move */
/** @typedef {import("../lib/types.js").Group} Group */

/**
 * @typedef {object} Answer
 * @property {Group} draft the group, pile or fist being made
 * @property {string | null} from where the bee that is picked up sits
 * @property {boolean} concealed the fist is hidden until its owner has the device
 * @property {boolean} passing a pass is waiting to be confirmed
 * @property {boolean} sending
 * @property {boolean} [begun] the player has touched it
 * @property {number} hints how many have been shown
 * @property {boolean} ask a move that would be made unasked is to be asked after all
 * @property {import("../lib/types.js").Hint | "thinking" | "compiling" | null} hint
 */

/**
 * @typedef {object} Controls
 * @property {string} id changes with the question
 * @property {Move | null} hintMove the hint's move
 * @property {(changes: Partial<Answer>) => boolean} set false if it is too late
 * @property {(move: Move) => void} send
 * @property {() => void} requestHint
 * @property {boolean} [example] it only shows a move
 */

/** @typedef {import("../lib/types.js").Options & Answer & Controls} Turn */

/**
 * @param {import("../lib/types.js").View} view
 * @param {import("../lib/types.js").Actions} actions
 * @param {{ready: boolean, undone: boolean, onAnswering?: () => void}} screen whether it has caught up, whether a move
 *   was just taken back, and whom to tell when the answer changes
 * @returns {Turn | null}
 */
export function useTurn(view, actions, { ready, undone, onAnswering }) {
  const options = view.guide?.[0];
  const id = `${view.id}:${view.prompt}:${options?.seat}`;
  const held = useRef({ id: "", answer: /** @type {Answer} */ ({}), onAnswering, withdraw() {} }).current;
  held.onAnswering = onAnswering;
  const [, redraw] = useState({});
  const concealed = view.position?.step === "fist" && view.yours.length > 1;
  if (held.id !== id) {
    const draft = view.position?.proposal?.group ?? {};
    held.id = id;
    held.answer = {
      draft,
      from: options?.bee ?? null,
      concealed,
      passing: false,
      sending: false,
      hints: 0,
      ask: undone,
      hint: null,
    };
  }

  // After a pause, the device may be in other hands.
  if (concealed && (view.paused || view.vote)) held.answer = { ...held.answer, concealed };

  /** @param {Partial<Answer>} changes */
  function set(changes) {
    if (held.id !== id || (held.answer.sending && changes.sending !== false)) return false;
    held.answer = { ...held.answer, hint: null, begun: true, ...changes };
    held.onAnswering?.();
    redraw({});
    return true;
  }

  /** @param {Move} move */
  function send(move) {
    if (held.id !== id || held.answer.sending) return;
    // The device may change hands at once, so nothing is left of the fist, even if it has to be filled again.
    set({ sending: true, ...(concealed && { concealed, draft: {} }) });
    actions.move?.(move).catch((error) => {
      // The table may show the move although the answer to it was lost, and it may do so later.
      const unconfirmed = error instanceof ApiError && error.unreachable;
      if (unconfirmed && held.id !== id) return;
      set({ sending: false, ask: true });
      const withdraw = report(error);
      if (unconfirmed) held.withdraw = withdraw;
    });
  }

  async function requestHint() {
    if (!options || !actions.hint || typeof held.answer.hint === "string") return;
    set({ hint: "thinking" });
    try {
      while (held.id === id) {
        const hint = await actions.hint(options.seat);
        if (held.answer.concealed) return;
        if ("move" in hint) {
          // Whoever has begun to answer meanwhile keeps their own answer.
          const wanted = hint.prompt === view.prompt && held.answer.hint;
          return wanted && set({ hint, hints: held.answer.hints + 1, ...laidOut(view, options, hint.move) });
        }
        if (held.answer.hint) set({ hint: hint.status === "compiling" ? "compiling" : "thinking" });
        await pause(1000);
      }
    } catch (error) {
      set({ hint: null });
      report(error);
    }
  }

  const { answer } = held;
  useNoReload(options && answer.begun);
  const unasked = answer.ask ? null : options?.unasked;
  // It goes at once, so that nobody waits for this screen's animation, or for a hidden tab's timers.
  useLayoutEffect(() => void (unasked && send(unasked)), [id, Boolean(unasked)]);
  useLayoutEffect(() => held.withdraw(), [id]);
  useEffect(
    () => () => {
      held.id = "";
    },
    [],
  );
  if (!options || !ready || unasked) return null;
  const hintMove = typeof answer.hint === "object" ? (answer.hint?.move ?? null) : null;
  return { ...options, ...answer, id, hintMove, set, send, requestHint };
}

/**
 * Returns a move as it lies on the board just before it is confirmed.
 * @param {import("../lib/types.js").View} view
 * @param {import("../lib/types.js").Options} options
 * @param {Move} move
 */
const laidOut = (view, options, move) => ({
  draft:
    "group" in move ? cutComplement(move.move, move.group, options.bounds) : (view.position?.proposal?.group ?? {}),
  from: "from" in move ? move.from : options.bee,
  passing: false,
});

/** @typedef {{options: import("../lib/types.js").Options, move: Move}} Example */

/**
 * Returns a turn that only shows a move. Like one that is being sent, it cannot be changed.
 * @type {(view: import("../lib/types.js").View, example: Example) => Turn}
 */
export function exampleTurn(view, { options, move }) {
  const nothing = () => false;
  const answer = { ...laidOut(view, options, move), concealed: false, sending: true, ask: false, hint: null, hints: 0 };
  const controls = { id: JSON.stringify(move), hintMove: move, set: nothing, send: nothing, requestHint: nothing };
  return { ...options, moves: [move], ...answer, ...controls, example: true };
}

/**
 * Returns the moves open to a bee, or to any bee.
 * @type {(turn: Turn | null, from?: string | null) => Extract<Move, {from: string}>[]}
 */
export const movesFrom = (turn, from) =>
  turn?.moves.flatMap((move) => ("from" in move && (from === undefined || move.from === from) ? [move] : [])) ?? [];

/**
 * Turns a draft into its move's group, or the other way round. They differ only in a cut, whose move names the pile
 * that is left behind.
 * @type {(move: string, group: Group, bounds?: Group | null) => Group}
 */
export const cutComplement = (move, group, bounds) => (move === "cut" ? minus(bounds ?? {}, group) : group);
