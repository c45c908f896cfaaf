// A table's page shows the waiting room until everybody is there, and then the game.
import { collectSeat } from "../device/links.js";
import { useWakeLock } from "../device/wakeLock.js";
import { explain } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { report, toast } from "../lib/toasts.js";
import { Loading, ErrorPage } from "../lib/Page.js";
import { navigate } from "../lib/router.js";
import { useOtherTabs } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { html, useEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { useChat } from "../table/chat/useChat.js";
import { Table } from "../table/Table.js";
import { useAnnouncements, useMissedSeat } from "./announcements.js";
import { Onward } from "./Climb.js";
import { Connection } from "./connection.js";
import { useTurnNotification } from "./notifications.js";
import { recordOf } from "./records.js";
import { RematchStatus, useKeptSeats } from "./rematch.js";
import { keyChanges } from "./savedGames.js";
import { joinRematch } from "./seatRequests.js";
import { ShareButton } from "./sharing.js";
import { TableMenu } from "./TableMenu.js";
import { tableNotice, useLinkQuestion, useReplaceable } from "./tableNotice.js";
import { WaitingRoom } from "./WaitingRoom.js";

const RETRY_MS = 1000;

/** @typedef {import("./connection.js").TableView} TableView */

/** @param {{id: string, query: URLSearchParams}} props */
export function TablePage({ id, query }) {
  const connection = useMemo(() => new Connection(id), [id]);
  const state = useStore(connection.state);
  const { view, entries, online, refusal } = state;
  const [awaiting, setAwaiting] = useState(false);

  // `query` is new at each navigation, as when a seat's link is pasted into a tab that is already at this table.
  useEffect(() => {
    let left = false;
    const watchMeanwhile = () => {
      if (left) return;
      setAwaiting(true);
      if (!connection.isOpen) connection.open();
    };
    collectSeat(id, watchMeanwhile)
      .catch(report)
      .finally(() => {
        setAwaiting(false);
        if (!left) connection.open();
      });
    return () => {
      left = true;
      connection.close();
    };
  }, [connection, query]);

  const ruleset = useFetched(async () => connection.ask("GET", "ruleset"), [connection]);
  useEffect(() => {
    if (!ruleset.error || !view || !online) return;
    const timer = setTimeout(ruleset.again, RETRY_MS);
    return () => clearTimeout(timer);
  }, [ruleset.error, Boolean(view), online]);
  const chat = useChat(id, view, state.messages, (message) => connection.say(message));
  const kept = useKeptSeats(view, connection);
  const replaceable = useReplaceable(view);
  const linkQuestion = useLinkQuestion(view, connection);
  const missedSeat = useMissedSeat(state, connection);
  useAnnouncements(state);
  useOtherTabs(() => connection.checkKey());
  useEffect(() => keyChanges.follow(() => connection.checkKey()), [connection]);
  useSeatLoss(view);
  useTurnNotification(view);
  useWakeLock(view);

  if (refusal) return html`<${ErrorPage} title=${t("lobby.cannot_open")}><p>${explain(refusal)}</p><//>`;
  if (view && !view.position)
    return html`<${WaitingRoom} view=${view} online=${online} connection=${connection} kept=${kept} chat=${chat} />`;
  if (!view || !ruleset.value) return html`<${Loading} text=${t(online ? "app.loading" : "lobby.offline")} />`;
  const known = { replaceable, missedSeat, awaiting, linkQuestion, rematch: kept };
  return html`
    <${Table}
      ruleset=${ruleset.value}
      view=${view}
      entries=${entries}
      online=${online}
      tutorial=${query.has("learn")}
      actions=${actionsAt(view, connection)}
      notice=${state.seating ? null : tableNotice(view, connection, known)}
      chat=${chat}
      inResults=${html`
        ${view.rematch && html`<${RematchStatus} view=${view} id=${view.rematch} />`}
        <${Onward} view=${view} ruleset=${ruleset.value} />
        <${ShareButton} class="button quiet send-game" kind="game" file=${() => recordOf(id)} />
      `}
      menu=${html`<${TableMenu} view=${view} ruleset=${ruleset.value} connection=${connection} />`}
    />
  `;
}

/**
 * @param {TableView} view
 * @param {Connection} connection
 */
function actionsAt({ id, prompt, yours, rematch, can_undo }, connection) {
  return {
    move: (/** @type {import("../lib/types.js").Move} */ move) => connection.move(prompt, move),
    undo: () => connection.change("POST", can_undo ? "undo" : "undo/request", { prompt }),
    delay: (/** @type {number} */ seconds) => connection.change("POST", "delay", { prompt, seconds }),
    hint: (/** @type {number} */ seat) => connection.ask("POST", "hint", { seat }),
    ask: (/** @type {string} */ question, /** @type {object} */ move) => connection.ask("POST", question, { move }),
    rematch: async () => navigate(`t/${yours.length ? await joinRematch(id) : rematch}`),
    review: async () => navigate(`replay?table=${id}&review`),
  };
}

/**
 * Says so when this device is left with no seat.
 * @param {TableView | null} view
 */
function useSeatLoss(view) {
  const seated = useRef(false);
  useEffect(() => {
    if (!view) return;
    if (seated.current && !view.yours.length) toast(t(view.position ? "lobby.seat_left" : "lobby.seat_gone"));
    seated.current = view.yours.length > 0;
  }, [view]);
}
