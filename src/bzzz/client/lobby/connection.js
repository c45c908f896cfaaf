// A connection is one table as this device knows it. It shows only what the server has stored.
import { ApiError, follow, request, randomId } from "../lib/api.js";
import { pause } from "../lib/async.js";
import { Store } from "../lib/store.js";
import { now } from "../lib/time.js";
import { keyFor, saveStatus, withEnding } from "./savedGames.js";

/** @typedef {import("../lib/types.js").Entry} Entry */
/** @typedef {Required<import("../lib/types.js").View> & {id: string}} TableView */
/** @typedef {import("../lib/types.js").ChatMessage} ChatMessage */

/**
 * @typedef {object} TableState
 * @property {TableView | null} view
 * @property {Entry[]} entries
 * @property {ChatMessage[]} messages
 * @property {boolean} online
 * @property {boolean} seating a request for a seat is under way, so the view may not show it yet
 * @property {ApiError | null} refusal
 */

const RESEND_AFTER = [300, 1000];
const PUSH_TIME = 400;

export class Connection {
  state = new Store(
    /** @type {TableState} */ ({ view: null, entries: [], messages: [], online: true, seating: false, refusal: null }),
  );
  /** @type {import("../lib/api.js").Feed | null} */
  #feed = null;
  /** @type {string | null} */
  #key = null;
  /** This is the chat message that the server has not confirmed. */
  #unconfirmed = { body: "", request: "" };
  /** The chat has been read up to this number. Some of a series' messages may not be for this device. */
  #lastMessage = 0;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.path = `api/tables/${id}`;
  }

  /** Starts to follow the table, with the key that this device has now. */
  open() {
    this.close();
    // Another key may read more of the chat.
    if (this.#key !== keyFor(this.id)) this.#forgetChat();
    this.#key = keyFor(this.id);
    this.#feed = follow(this.path, this.#key, {
      after: () => this.#version,
      chatAfter: () => this.#lastMessage,
      onMessage: (message, after) => this.#receive(message, after),
      onFailure: (error) => this.#fail(error),
    });
  }

  /** Follows the table afresh if this device has been given a new key to it. */
  checkKey() {
    if (this.#feed && this.#key !== keyFor(this.id)) this.open();
  }

  get isOpen() {
    return this.#feed !== null;
  }

  close() {
    this.#feed?.close();
    this.#feed = null;
  }

  /**
   * Asks something of this table with this device's key.
   * @param {string} method
   * @param {string} route such as `hint`
   * @param {unknown} [body]
   */
  ask(method, route, body) {
    return request(method, `${this.path}/${route}`, body, { key: keyFor(this.id), seconds: 10 });
  }

  /**
   * Changes the table, and resolves once the state shows it.
   * @param {string} method
   * @param {string} route
   * @param {unknown} [body]
   * @param {number[]} [resendAfter] pauses before sending it again, for a request that is safe to repeat
   * @returns {Promise<void>}
   */
  async change(method, route, body, resendAfter = []) {
    try {
      await this.#reach((await this.ask(method, route, body)).version);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#feed?.wake();
      if (error.status === 409) await this.catchUp();
      if (!error.unreachable || !resendAfter.length) throw error;
      await pause(resendAfter[0]);
      await this.change(method, route, body, resendAfter.slice(1));
    }
  }

  /**
   * @param {number} prompt of the question that the player saw, so that the answer can fall on no later one
   * @param {import("../lib/types.js").Move} move
   */
  async move(prompt, move) {
    try {
      await this.change("POST", "moves", { prompt, move }, RESEND_AFTER);
    } catch (error) {
      if (error instanceof ApiError && error.unreachable) error.phrase = { key: "lobby.move_not_sent" };
      throw error;
    }
  }

  /**
   * Makes a request that gives this device a key, and resolves once the state shows what that key holds.
   * @param {() => Promise<unknown>} getKey
   */
  async takeSeat(getKey) {
    this.#update({ seating: true });
    try {
      await getKey();
      if (this.#feed) this.open();
      await this.catchUp();
    } finally {
      this.#update({ seating: false });
    }
  }

  /** @param {number[]} seats from a bot, or from whoever opened a return link. At a rematch, this joins. */
  async takeBack(seats) {
    for (const seat of seats) await this.change("DELETE", `seats/${seat}/stand-in`, undefined, RESEND_AFTER);
  }

  /** @param {number[]} seats */
  async leave(seats) {
    for (const seat of seats) await this.change("DELETE", `seats/${seat}`);
  }

  /** @type {(id: number, agree: boolean) => Promise<void>} */
  vote = (id, agree) => this.change("POST", "vote", { id, agree }, RESEND_AFTER);

  /**
   * Until the server confirms a message, saying it again goes with the same `request`, and so counts once.
   * @param {{seat: number, text?: string, phrase?: string}} message
   * @param {number[]} resendAfter
   * @returns {Promise<void>}
   */
  async say(message, resendAfter = RESEND_AFTER) {
    const body = JSON.stringify(message);
    if (this.#unconfirmed.body !== body) this.#unconfirmed = { body, request: randomId() };
    try {
      const { number } = await this.ask("POST", "chat", { ...message, request: this.#unconfirmed.request });
      this.#unconfirmed = { body: "", request: "" };
      if (this.#lastMessage < number) this.#feed?.wake();
    } catch (error) {
      if (!(error instanceof ApiError && error.unreachable && resendAfter.length)) throw error;
      await pause(resendAfter[0]);
      await this.say(message, resendAfter.slice(1));
    }
  }

  /** Fetches what is new without waiting to be told. */
  async catchUp() {
    const after = this.#version;
    try {
      this.#receive(await this.ask("GET", `updates?after=${after}&wait=0`), after);
    } catch {
      this.#feed?.wake();
    }
  }

  get #version() {
    return this.state.value.view?.version ?? 0;
  }

  /** @param {number} version */
  async #reach(version) {
    if (this.#version >= version) return;
    let stop = () => {};
    const pushed = new Promise(
      (resolve) => (stop = this.state.follow(() => this.#version >= version && resolve(true))),
    );
    const arrived = await Promise.race([pushed, pause(PUSH_TIME)]);
    stop();
    if (arrived) return;
    this.#feed?.wake();
    await this.catchUp();
  }

  /**
   * @param {{view?: TableView, events: Entry[], chat?: ChatMessage[], chat_until?: number, now: number}} message
   * @param {number} after
   */
  #receive({ view, events, chat = [], chat_until = 0, now: serverTime }, after) {
    // The device's clock may be wrong, but it runs at the right speed.
    const ahead = now() - serverTime;
    const said = chat.filter(({ number }) => number > this.#lastMessage).map((one) => ({ ...one, at: one.at + ahead }));
    this.#lastMessage = Math.max(this.#lastMessage, chat_until);
    if (said.length) this.#update({ messages: [...this.state.value.messages, ...said] });
    if (!view) return;
    if (view.version < after) {
      // The server has gone back, as it does when a backup is restored. Its game is the true one.
      this.#forgetChat();
      this.#update({ view: null, entries: [] });
      return this.open();
    }
    if (view.version < this.#version) return this.#update({ online: true });
    const fresh = events.filter(({ version }) => version > this.#version);
    const { entries } = this.state.value;
    saveStatus(withEnding(view));
    this.#update({
      view: forThisDevice(withEnding(view), ahead),
      entries: fresh.length ? [...entries, ...fresh] : entries,
      online: true,
    });
  }

  #forgetChat() {
    this.#lastMessage = 0;
    this.#update({ messages: [] });
  }

  /** @param {ApiError} error */
  #fail(error) {
    const forGood = !error.unreachable && error.status !== 429 && error.status !== 500;
    if (forGood) this.close();
    this.#update({ online: false, refusal: forGood ? error : null });
  }

  /** @param {Partial<TableState>} change */
  #update(change) {
    this.state.set({ ...this.state.value, ...change });
  }
}

/**
 * Puts a view's times on this device's clock. A seat that a bot is playing is asked nothing, or an unattended page
 * would end the stand-in with a move that goes unasked. Nor does such a move go during a vote or a pause.
 * @param {TableView} view
 * @param {number} ahead by how many seconds this device's clock is ahead of the server's
 * @returns {TableView}
 */
function forThisDevice(view, ahead) {
  /** @param {number | null | undefined} time */
  const local = (time) => (time ? time + ahead : (time ?? null));
  const guide = view.guide?.filter(({ seat }) => !view.seats[seat].stand_in) ?? null;
  return {
    ...view,
    deadline: local(view.deadline),
    can_start_at: local(view.can_start_at),
    seats: view.seats.map((seat) => ({ ...seat, deadline: local(seat.deadline), overdue_at: local(seat.overdue_at) })),
    guide: view.vote || view.paused ? (guide?.map((options) => ({ ...options, unasked: null })) ?? null) : guide,
  };
}
