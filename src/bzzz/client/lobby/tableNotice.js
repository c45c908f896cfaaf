// This module chooses what the prompt bar says about the people at the table, rather than about the game.
import { t } from "../lib/i18n.js";
import { tab } from "../lib/storage.js";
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
    label: t("lobby.vote.agree"),
    primary: true,
    act: () => connection.change("POST", `seats/${seat}/return-link`, { maker }),
  };
  const hide = { label: t("lobby.vote.refuse"), act: async () => setRefused([...refused, ids[index]]) };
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
 *   rematch: import("./rematch.js").KeptSeats, findSeat: Notice | null}} known `awaiting` is true while a return link
 *   waits for agreement
 * @returns {Notice | null}
 */
export function tableNotice(view, connection, { replaceable, missedSeat, awaiting, linkQuestion, rematch, findSeat }) {
  if (view.position?.step === "over") return lost(view, connection);
  if (awaiting) return { text: t("lobby.notice.awaiting") };
  const ranOut = view.yours.find((seat) => view.seats[seat].timed_out);
  return (
    voteQuestion(view, connection) ??
    linkQuestion ??
    halted(view, connection, replaceable) ??
    botOffer(view, connection, replaceable) ??
    covered(view, connection) ??
    lost(view, connection) ??
    keptAtRematch(view, rematch) ??
    (ranOut === undefined ? null : about(view, "timed_out", ranOut)) ??
    (view.yours.length ? null : watching(view.freed || rematch.freed, missedSeat, findSeat))
  );
}

/** @type {(freed: boolean, missed: boolean, findSeat: Notice | null) => Notice} */
function watching(freed, missed, findSeat) {
  if (freed || missed) return { text: t(freed ? "lobby.notice.freed" : "lobby.notice.missed") };
  return findSeat ?? { text: t("lobby.notice.watching") };
}

/**
 * Asks a spectator, until they answer, whether they are a player in another browser.
 * @type {(view: TableView | null, onYes: () => void) => Notice | null}
 */
export function useSeatQuestion(view, onYes) {
  const [, redraw] = useState({});
  const name = `watching:${view?.id}`;
  if (!view || view.host || tab.load(name, false) || view.seats.every(({ bot }) => bot)) return null;
  const no = async () => {
    tab.save(name, true);
    redraw({});
  };
  const buttons = [
    { label: t("lobby.seat_help.no"), act: no },
    { label: t("lobby.seat_help.ask"), act: async () => onYes() },
  ];
  return { text: `${t("lobby.notice.watching")} ${t("lobby.seat_help.question")}`, buttons };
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
function voteQuestion(view, connection) {
  const { vote } = view;
  if (!vote?.undecided.some((seat) => view.yours.includes(seat))) return null;
  const refuse = { label: t("lobby.vote.refuse"), act: () => connection.vote(vote.id, false) };
  const agree = { label: t("lobby.vote.agree"), primary: true, act: () => connection.vote(vote.id, true) };
  return { ...about(view, `${vote.kind}_asked`, vote.seat, refuse, agree), urgent: true };
}

/**
 * Says why the game stands still, and offers the one way to go on.
 * @type {(view: TableView, connection: Connection, replaceable: number[]) => Notice | null}
 */
function halted({ vote, paused, seats, yours }, connection, replaceable) {
  if (!vote) {
    const resume = { label: t("lobby.resume"), primary: true, act: () => connection.change("DELETE", "pause") };
    return paused ? { text: t("told.table.paused"), buttons: yours.length ? [resume] : [], urgent: true } : null;
  }
  const names = vote.undecided.map((seat) => seats[seat].name ?? "");
  const text = t(`lobby.notice.${vote.kind}_wait`, { count: names.length, names });
  const label = t(yours.includes(vote.seat) ? "lobby.vote.withdraw" : "lobby.vote.refuse_after_all");
  const absent = vote.undecided.find((seat) => replaceable.includes(seat));
  const buttons = [
    ...(absent === undefined ? [] : [callBot(connection, absent)]),
    ...(yours.length ? [{ label, act: () => connection.vote(vote.id, false) }] : []),
  ];
  return { text, seat: vote.seat, buttons, urgent: true };
}

/** @type {(connection: Connection, seat: number) => NonNullable<Notice["buttons"]>[0]} */
const callBot = (connection, seat) => ({
  label: t("lobby.hand_to_bot"),
  act: () => connection.change("POST", `seats/${seat}/stand-in`),
});

/** @type {(view: TableView, connection: Connection, replaceable: number[]) => Notice | null} */
function botOffer(view, connection, replaceable) {
  const { seats, yours, position } = view;
  const seat = replaceable.find((each) => position?.to_move.includes(each));
  if (seat === undefined || (yours.length && yours.every((each) => seats[each].stand_in))) return null;
  return about(view, seats[seat].present ? "slow" : "away", seat, callBot(connection, seat));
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
