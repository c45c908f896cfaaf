// A rematch keeps each seat for whoever holds it at the table before. Only a tap joins it or declines it.
import { request } from "../lib/api.js";
import { pause, useAction, useFetched } from "../lib/async.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { t } from "../lib/i18n.js";
import { save } from "../lib/storage.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { keyFor, peek } from "./savedGames.js";
import { joinRematch } from "./seatRequests.js";

/** @typedef {import("./connection.js").TableView} TableView */
/** @typedef {{seats: number[], freed: boolean, join: () => Promise<void>, decline: () => Promise<void>}} KeptSeats */

const POLL_MS = 2000;
const LONGEST_POLL_MS = 60_000;

/**
 * Returns the seats of a rematch that are kept for these seats of the table before.
 * @type {(next: TableView, before: number[]) => number[]}
 */
export const seatsKept = ({ seats }, before) =>
  seats.flatMap(({ was }, seat) => (before.includes(was ?? -1) ? seat : []));

/** @type {(previous: string, id: string) => Promise<void>} */
export async function decline(previous, id) {
  const key = keyFor(previous);
  let { yours } = await peek(id, key);
  if (!yours.length) {
    // The seat has changed device since, and only this tells the next table so.
    await request("POST", `api/tables/${previous}/rematch`, { join: false }, { key });
    ({ yours } = await peek(id, key));
  }
  for (const seat of yours) await request("DELETE", `api/tables/${id}/seats/${seat}`, undefined, { key });
  save(`rematch:${previous}`, "closed");
}

/**
 * Returns the seats of a rematch that wait for this device.
 * @param {TableView | null} view
 * @param {import("./connection.js").Connection} connection
 * @returns {KeptSeats}
 */
export function useKeptSeats(view, connection) {
  const previous = view?.previous ?? "";
  const key = view?.yours.length ? null : keyFor(previous);
  const { value: before = [] } = useFetched(
    async () => (key ? (await peek(previous, key)).yours : []),
    [key, connection.state.value.online],
  );
  /** @param {number} seat */
  const waits = (seat) => view?.seats[seat].invited || view?.seats[seat].stand_in;
  if (view?.yours.length) {
    const seats = previous ? view.yours.filter(waits) : [];
    return { seats, freed: false, join: () => connection.takeBack(seats), decline: () => connection.leave(seats) };
  }
  const kept = view ? seatsKept(view, before) : [];
  return {
    freed: before.length > 0 && !kept.length,
    // A device that has had a key here and has no seat gave it away itself.
    seats: kept.filter((seat) => waits(seat) || !keyFor(connection.id)),
    join: () => connection.takeSeat(() => joinRematch(previous)),
    decline: () => connection.takeSeat(() => decline(previous, connection.id)),
  };
}

/**
 * Returns another table's view, kept fresh until its game starts. Following it would count as being there.
 * @param {string} id
 */
function useWaitingRoom(id) {
  const [view, setView] = useState(/** @type {TableView | null} */ (null));
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    let wanted = true;
    const poll = async () => {
      for (let wait = POLL_MS; wanted; await pause(wait)) {
        if (document.hidden) continue;
        const found = await peek(id, null).catch(() => null);
        if (wanted) setView(found);
        if (found?.position) return;
        wait = found ? POLL_MS : Math.min(wait * 2, LONGEST_POLL_MS);
      }
    };
    poll();
    return () => {
      wanted = false;
    };
  }, [id, changes]);
  return { next: view, refresh: () => setChanges(changes + 1) };
}

/**
 * Shows on the results how the rematch stands.
 * @param {{view: TableView, id: string}} props
 */
export function RematchStatus({ view, id }) {
  const { next, refresh } = useWaitingRoom(id);
  const { run, error } = useAction();
  /** @type {(key: string, wanted: (seat: TableView["seats"][0]) => unknown) => string} */
  const sentence = (key, wanted) => {
    const names = next?.seats.flatMap((seat) => (seat.name && !seat.bot && wanted(seat) ? seat.name : [])) ?? [];
    return names.length ? t(`lobby.rematch.${key}`, { count: names.length, names }) : "";
  };
  const who = [
    sentence("joined", (seat) => !seat.invited && !seat.stand_in),
    sentence("awaited", (seat) => seat.invited),
    sentence("declined", (seat) => !seat.invited && seat.stand_in),
  ];
  const kept = next ? seatsKept(next, view.yours) : [];
  if (next && view.yours.length && !kept.length) who.push(t("error.seat_freed"));
  const heading = !next ? "asked" : next.position ? "started" : "waiting";
  return html`
    <div class="rematch-status">
      <p role="status"><b>${t(`lobby.rematch.${heading}`)}</b> ${!next?.position && who.join(" ")}</p>
      ${
        kept.some((seat) => next?.seats[seat].invited) &&
        html`
          <button class="button" onClick=${() => run(() => decline(view.id, id).then(refresh))}>
            ${t("lobby.rematch.decline")}
          </button>
        `
      }
      <${ErrorMessage} error=${error} />
    </div>
  `;
}
