// This module chooses what the prompt bar says about the people at the table, rather than about the game.
import { t } from "../lib/i18n.js";
import { usePassed } from "../lib/time.js";
import { useEffect, useState } from "../lib/ui.js";

/** @typedef {import("./connection.js").TableView} TableView */
/** @typedef {import("./connection.js").Connection} Connection */
/** @typedef {import("../lib/types.js").Notice} Notice */

/**
 * Returns the others' seats that this device may hand to a bot. Nobody pushes the news that a wait has run out.
 * @param {TableView | null} view
 */
export function useReplaceable(view) {
  const overdue = usePassed(view?.seats.map(({ overdue_at }) => overdue_at) ?? []);
  if (!view || !(view.yours.length || view.host)) return [];
  return [...view.seats.keys()].filter(
    (seat) => view.can_stand_in.includes(seat) || (overdue[seat] && !view.yours.includes(seat)),
  );
}

/**
 * Asks whether this device agrees to a return link. Only the seat's holder can cancel it; others hide the question.
 * @type {(view: TableView | null, connection: Connection) => Notice | null}
 */
export function useLinkQuestion(view, connection) {
  const [refused, setRefused] = useState(/** @type {string[]} */ ([]));
  const links = view?.can_agree ?? [];
  const ids = links.map(({ seat, maker }) => `${seat} ${maker}`);
  useEffect(() => setRefused((before) => before.filter((id) => ids.includes(id))), [ids.join()]);
  const index = ids.findIndex((id) => !refused.includes(id));
  if (!view || index < 0) return null;
  const { seat, maker } = links[index];
  const agree = {
    label: t("lobby.undo.agree"),
    primary: true,
    act: () => connection.change("POST", `seats/${seat}/return-link`, { maker }),
  };
  const hide = { label: t("lobby.undo.refuse"), act: async () => setRefused([...refused, ids[index]]) };
  return {
    text: t("lobby.notice.link_asked", { name: view.seats[seat].name ?? "", maker: maker || t("lobby.the_host") }),
    seat,
    buttons: [view.yours.includes(seat) ? cancelLink(connection) : hide, agree],
    urgent: true,
  };
}

/** @param {Connection} connection */
const cancelLink = (connection) => ({ label: t("lobby.cancel_link"), act: () => connection.change("DELETE", "links") });

/**
 * Returns the one thing that this device should know now.
 * @param {TableView} view
 * @param {Connection} connection
 * @param {{replaceable: number[], missedSeat: boolean, awaiting: boolean, linkQuestion: Notice | null,
 *   rematch: import("./rematch.js").KeptSeats}} known `awaiting` is true while a return link waits for agreement
 * @returns {Notice | null}
 */
export function tableNotice(view, connection, { replaceable, missedSeat, awaiting, linkQuestion, rematch }) {
  if (view.position?.step === "over") return lost(view, connection);
  if (awaiting) return { text: t("lobby.notice.awaiting") };
  const ranOut = view.yours.find((seat) => view.seats[seat].timed_out);
  return (
    undoQuestion(view, connection) ??
    linkQuestion ??
    botOffer(view, connection, replaceable) ??
    covered(view, connection) ??
    lost(view, connection) ??
    keptAtRematch(view, rematch) ??
    undoWait(view, connection) ??
    (ranOut === undefined ? null : about(view, "timed_out", ranOut)) ??
    (view.yours.length ? null : { text: t(missedSeat ? "lobby.notice.missed" : "lobby.notice.watching") })
  );
}

/** @type {(view: TableView, key: string, seat: number, ...buttons: NonNullable<Notice["buttons"]>) => Notice} */
const about = ({ seats }, key, seat, ...buttons) => ({
  text: t(`lobby.notice.${key}`, { name: seats[seat].name ?? "" }),
  seat,
  buttons,
});

/** @param {() => Promise<unknown>} act */
const takeBack = (act) => ({ label: t("lobby.take_back"), primary: true, act });

/** @type {(view: TableView, connection: Connection) => Notice | null} */
function undoQuestion(view, connection) {
  const request = view.undo_request;
  if (!request?.undecided.some((seat) => view.yours.includes(seat))) return null;
  const refuse = { label: t("lobby.undo.refuse"), act: () => connection.answerUndo(request.id, false) };
  const agree = { label: t("lobby.undo.agree"), primary: true, act: () => connection.answerUndo(request.id, true) };
  return { ...about(view, "undo_asked", request.seat, refuse, agree), urgent: true };
}

/** @type {(view: TableView, connection: Connection) => Notice | null} */
function undoWait({ undo_request: request, seats, yours }, connection) {
  if (!request || !yours.length) return null;
  const names = request.undecided.map((seat) => seats[seat].name ?? "");
  const text = t("lobby.notice.undo_wait", { count: names.length, names });
  if (!yours.includes(request.seat)) return { text };
  const withdraw = { label: t("lobby.undo.withdraw"), act: () => connection.answerUndo(request.id, false) };
  return { text, seat: request.seat, buttons: [withdraw], urgent: true };
}

/** @type {(view: TableView, connection: Connection, replaceable: number[]) => Notice | null} */
function botOffer(view, connection, replaceable) {
  const { seats, yours, position } = view;
  const seat = replaceable.find((each) => position?.to_move.includes(each));
  if (seat === undefined || (yours.length && yours.every((each) => seats[each].stand_in))) return null;
  const call = { label: t("lobby.hand_to_bot"), act: () => connection.change("POST", `seats/${seat}/stand-in`) };
  return about(view, seats[seat].present ? "slow" : "away", seat, call);
}

/** @type {(view: TableView, connection: Connection) => Notice | null} */
function covered(view, connection) {
  const linked = view.yours.find((seat) => view.seats[seat].return_link);
  const seat = linked ?? view.yours.find((each) => view.seats[each].stand_in);
  if (seat === undefined) return null;
  const back = view.seats[seat].stand_in ? [takeBack(() => connection.takeBack([seat]))] : [];
  if (linked !== undefined) return about(view, "return_link", seat, cancelLink(connection), ...back);
  const notice = about(view, view.yours.length > 1 ? "stand_in" : "stand_in_you", seat, ...back);
  return view.unattended ? { ...notice, text: t("table.unattended") } : notice;
}

/** @type {(view: TableView, connection: Connection) => Notice | null} */
function lost(view, connection) {
  const [seat] = view.can_reclaim;
  const back = takeBack(() => connection.takeBack([seat]));
  return seat === undefined ? null : about(view, "lost", seat, back);
}

/** @type {(view: TableView, rematch: import("./rematch.js").KeptSeats) => Notice | null} */
function keptAtRematch(view, { seats: [seat], join }) {
  if (seat === undefined) return null;
  return about(view, view.seats[seat].stand_in ? "stand_in" : "lost", seat, takeBack(join));
}
