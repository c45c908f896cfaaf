// What happens to the people at a table is said in a toast, since nothing on the board moves for it.
import { say, t } from "../lib/i18n.js";
import { toast } from "../lib/toasts.js";
import { useEffect, useRef } from "../lib/ui.js";
import { seatOf } from "../table/history.js";
import { keyFor } from "./savedGames.js";
import { finishJoining } from "./seatRequests.js";

/** @typedef {import("./connection.js").TableState} TableState */

const ABOUT_SEATS = ["stood_in", "return_linked", "links_cancelled", "return_claimed", "reclaimed", "resumed"];
const END_OF_A_VOTE = /^(undone|paused|ended|\w+_(refused|withdrawn))$/;
/** A page that has slept has the log for the rest. */
const AT_ONCE = 3;

/** @param {TableState} state */
export function useAnnouncements({ view, entries }) {
  const seen = useRef(view);
  useEffect(() => {
    const before = seen.current;
    seen.current = view;
    if (!view || !before) return;
    const fresh = entries.filter(({ version }) => version > before.version);
    const events = fresh.flatMap((entry) => entry.events);
    const ranOut = fresh.flatMap(({ by, events: [first] }) => (by === "clock" ? (seatOf(first) ?? []) : []));
    const texts = [
      ...events.filter(({ event }) => ABOUT_SEATS.includes(event)).map(({ says }) => say(says)),
      ...view.yours
        .filter((seat) => ranOut.includes(seat))
        .map((seat) => t("lobby.timed_out", { name: view.seats[seat].name ?? "" })),
    ];
    const changed = !view.host && events.findLast(({ event }) => event === "set_up");
    if (changed) texts.push(say(changed.says));
    const ending = events.find(({ event }) => END_OF_A_VOTE.test(event));
    if (!ending && before.vote && !view.vote) texts.push(t(`lobby.vote.lapsed.${before.vote.kind}`));
    // A pause and an ending show for themselves.
    else if (ending && !view.can_undo && !["paused", "ended"].includes(ending.event)) {
      if (before.vote || events.some(({ event }) => event.endsWith("_asked"))) texts.push(say(ending.says));
    }
    for (const text of texts.slice(-AT_ONCE)) toast(text);
  }, [view]);
}

/**
 * Says whether the last seat went while this device was being offered one. It says so when that happens.
 * @param {TableState} state
 * @param {import("./connection.js").Connection} connection
 */
export function useMissedSeat({ view, seating }, connection) {
  const offered = useRef(false);
  const open = view?.seats.some((seat) => seat.open);
  if (view?.yours.length || view?.host) offered.current = false;
  else if (open) offered.current = true;
  const missed = offered.current && !open && !seating;
  useEffect(() => {
    if (!missed) return;
    const key = keyFor(connection.id);
    // The seat may have gone to this very device, in an answer that was lost.
    const tell = () => (keyFor(connection.id) === key ? toast(t("lobby.missed_seat")) : connection.checkKey());
    finishJoining(connection.id).then(tell, tell);
  }, [missed]);
  return missed;
}
