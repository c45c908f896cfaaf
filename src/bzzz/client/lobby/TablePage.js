// A table's page shows the waiting room until everybody is there, and then the game.
import { SeatHelp } from "../device/DeviceDialog.js";
import { collectSeat } from "../device/links.js";
import { useWakeLock } from "../device/wakeLock.js";
import { ApiError, explain } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { report, toast } from "../lib/toasts.js";
import { Loading, ErrorPage } from "../lib/Page.js";
import { navigate } from "../lib/router.js";
import { useOtherTabs } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { classes, html, useEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { Chat } from "../table/chat/Chat.js";
import { useChat } from "../table/chat/useChat.js";
import { Table } from "../table/Table.js";
import { useAnnouncements, useMissedSeat } from "./announcements.js";
import { Onward } from "./Climb.js";
import { Connection } from "./connection.js";
import { useNotifications } from "./notifications.js";
import { recordOf } from "./records.js";
import { RematchStatus, useKeptSeats } from "./rematch.js";
import { keyChanges } from "./savedGames.js";
import { joinRematch } from "./seatRequests.js";
import { Series } from "./Series.js";
import { ShareButton } from "./sharing.js";
import { TableMenu } from "./TableMenu.js";
import { tableNotice, useLinkQuestion, useReplaceable, useSeatQuestion } from "./tableNotice.js";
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

  // The host may change it until the start.
  const setups = view?.setups ?? 0;
  const fetched = useFetched(
    async () => ({ setups, ruleset: await connection.ask("GET", `ruleset?setups=${setups}`) }),
    [connection, setups],
  );
  const ruleset = fetched.value?.setups === setups ? fetched.value.ruleset : null;
  useEffect(() => {
    if (!fetched.error || !view || !online) return;
    const timer = setTimeout(fetched.again, RETRY_MS);
    return () => clearTimeout(timer);
  }, [fetched.error, Boolean(view), online]);
  const chat = useChat(view, state.messages, (message) => connection.say(message));
  const kept = useKeptSeats(view, connection);
  const replaceable = useReplaceable(view);
  const linkQuestion = useLinkQuestion(view, connection);
  const missedSeat = useMissedSeat(state, connection);
  const [helping, setHelping] = useState(false);
  const findSeat = useSeatQuestion(view, () => setHelping(true));
  useAnnouncements(state);
  useOtherTabs(() => connection.checkKey());
  useEffect(() => keyChanges.follow(() => connection.checkKey()), [connection]);
  useSeatLoss(view);
  useNotifications(view);
  useWakeLock(view);

  if (refusal) return html`<${ErrorPage} title=${t("lobby.cannot_open")}><p>${explain(refusal)}</p><//>`;
  const waiting = view && !view.position;
  const known = { replaceable, missedSeat, awaiting, linkQuestion, rematch: kept, findSeat };
  const page = waiting
    ? html`<${WaitingRoom} view=${view} online=${online} connection=${connection} kept=${kept} />`
    : !view || !ruleset
      ? html`<${Loading} text=${t(online ? "app.loading" : "lobby.offline")} />`
      : html`
    <${Table}
      ruleset=${ruleset}
      view=${view}
      entries=${entries}
      online=${online}
      tutorial=${query.has("learn")}
      actions=${actionsAt(view, connection)}
      notice=${state.seating ? null : tableNotice(view, connection, known)}
      chat=${chat}
      inResults=${html`
        ${view.rematch && html`<${RematchStatus} view=${view} id=${view.rematch} />`}
        <${Series} view=${view} />
        <${Onward} view=${view} ruleset=${ruleset}>${view.host && html`<${ChangedRematch} id=${id} />`}<//>
        <${ShareButton} class="button quiet send-game" kind="game" file=${() => recordOf(id)} />
      `}
      menu=${html`<${TableMenu} view=${view} ruleset=${ruleset} connection=${connection} />`}
    />
  `;
  // The chat is apart from both, so that whoever is typing when the game starts goes on undisturbed.
  return html`
    <div class=${classes("with-chat", waiting ? "waiting" : "playing")}>
      <div>${page}</div>
      ${view && chat?.open && html`<${Chat} view=${view} chat=${chat} />`}
    </div>
    ${view && helping && html`<${SeatHelp} view=${view} onClose=${() => setHelping(false)} />`}
  `;
}

/**
 * Takes the host to the rematch's waiting room, where the game waits while they change the table.
 * @param {{id: string}} props
 */
function ChangedRematch({ id }) {
  const { run } = useAction();
  const go = () => run(() => joinRematch(id, false).then((next) => navigate(`t/${next}`), report));
  return html`
    <button class="button" onClick=${go}><${Icon} name="sliders" />${t("lobby.rematch.change")}</button>
  `;
}

/**
 * Joins the rematch, or else only goes there if it has no seat for this device.
 * @param {TableView} view
 */
async function goToRematch({ id, yours, rematch }) {
  try {
    navigate(`t/${yours.length ? await joinRematch(id) : rematch}`);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "seat_freed" && rematch)) throw error;
    navigate(`t/${rematch}`);
  }
}

/**
 * @param {TableView} view
 * @param {Connection} connection
 */
function actionsAt(view, connection) {
  const { id, prompt, can_undo } = view;
  return {
    move: (/** @type {import("../lib/types.js").Move} */ move) => connection.move(prompt, move),
    undo: () => connection.change("POST", can_undo ? "undo" : "undo/request", { prompt }),
    delay: (/** @type {number} */ seconds) => connection.change("POST", "delay", { prompt, seconds }),
    hint: (/** @type {number} */ seat) => connection.ask("POST", "hint", { seat }),
    ask: (/** @type {string} */ question, /** @type {object} */ move) => connection.ask("POST", question, { move }),
    rematch: () => goToRematch(view),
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
