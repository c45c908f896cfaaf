// A feed brings the news of one table, by a socket where that works and by long polling whenever it does not.
import { ApiError, get, randomId } from "../lib/api.js";
import { pause } from "../lib/async.js";
import { checkForUpgrade } from "../lib/upgrade.js";

// The server says something at least every 15 seconds, and answers a greeting at once.
const IDLE_TIMEOUT_MS = 25_000;
const REPLY_TIMEOUT_MS = 3000;
const POLL_SECONDS = 20;
// The server believes for 25 seconds that somebody is looking.
const LOOKING_EVERY_MS = 10_000;
const SOCKET_RETRIES = [1000, 3000, 10_000, 30_000, 120_000];
const POLL_RETRIES = [300, 1000, 2000, 4000];
const RESUME_EVENTS = ["visibilitychange", "pageshow", "focus", "online", "offline"];

/** @type {(delays: number[], failures: number) => number} Spread out, so that a restarted server is not rushed. */
const backOff = (delays, failures) => delays[Math.min(failures, delays.length - 1)] * (0.75 + Math.random() / 2);

export class Feed {
  /** @type {WebSocket | null} */
  #socket = null;
  #socketFailures = 0;
  /** At this time it turns to polling if the socket has said nothing, or else tries a new socket. */
  #due = 0;
  /** @type {AbortController | null} */
  #polling = null;
  #tab = randomId();
  /** This is what the server was last told of whether the page is in view, and when. */
  #told = { looking: false, at: 0 };
  #ticker;

  /**
   * @param {string} path of the table
   * @param {string | null} key
   * @param {import("../lib/api.js").Listener} listener
   */
  constructor(path, key, listener) {
    this.path = path;
    this.key = key;
    this.listener = listener;
    // Timers stand still while a device sleeps, so the deadline is kept by the calendar.
    this.#ticker = setInterval(() => this.#tick(), 500);
    for (const event of RESUME_EVENTS) addEventListener(event, this.wake);
    this.#openSocket();
  }

  close() {
    clearInterval(this.#ticker);
    for (const event of RESUME_EVENTS) removeEventListener(event, this.wake);
    this.#closeSocket();
    this.#stopPolling();
  }

  /** Says whether anybody is looking, and makes sure that updates still arrive: a socket that slept may be dead. */
  wake = () => {
    if (document.hidden && !this.#told.looking) return;
    if (this.#polling) {
      this.#stopPolling();
      this.#poll();
    } else if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ looking: this.#looking() }));
      if (!document.hidden) this.#due = Math.min(this.#due, Date.now() + REPLY_TIMEOUT_MS);
    }
  };

  #looking() {
    this.#told = { looking: !document.hidden, at: Date.now() };
    return this.#told.looking;
  }

  #tick() {
    const stale = this.#told.looking && Math.abs(Date.now() - this.#told.at) > LOOKING_EVERY_MS;
    if (stale && !this.#polling && this.#socket?.readyState === WebSocket.OPEN)
      this.#socket.send(JSON.stringify({ looking: this.#looking() }));
    if (Date.now() < this.#due) return;
    if (this.#socket) this.#loseSocket();
    else this.#openSocket();
  }

  #openSocket() {
    const socket = new WebSocket(new URL(`${this.path}/socket`, document.baseURI).href.replace(/^http/, "ws"));
    let after = 0;
    this.#socket = socket;
    // While polling carries the updates, a slow socket can be given longer.
    this.#due = Date.now() + (this.#polling ? IDLE_TIMEOUT_MS : REPLY_TIMEOUT_MS);
    socket.onopen = () => {
      // An upgrade breaks every connection, so a page that has connected again may be outdated.
      if (this.#socketFailures) checkForUpgrade();
      after = this.listener.after();
      const hello = { key: this.key, after, chat_after: this.listener.chatAfter(), looking: this.#looking() };
      socket.send(JSON.stringify(hello));
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      // Polling meets the same refusal, with a status that says whether it is for good.
      if (message.error) return this.#loseSocket();
      this.#stopPolling();
      this.#socketFailures = 0;
      this.#due = Date.now() + IDLE_TIMEOUT_MS;
      if (message.view || message.chat) this.listener.onMessage(message, after);
    };
    socket.onclose = () => this.#loseSocket();
  }

  #closeSocket() {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  #loseSocket() {
    this.#closeSocket();
    this.#due = Date.now() + backOff(SOCKET_RETRIES, this.#socketFailures++);
    if (!this.#polling) this.#poll();
  }

  #stopPolling() {
    this.#polling?.abort();
    this.#polling = null;
  }

  async #poll() {
    this.#polling = new AbortController();
    const { signal } = this.#polling;
    let wait = 0;
    let failures = 0;
    while (!signal.aborted) {
      const after = this.listener.after();
      const since = `after=${after}&chat_after=${this.listener.chatAfter()}`;
      const path = `${this.path}/updates?${since}&wait=${wait}&tab=${this.#tab}&looking=${this.#looking()}`;
      try {
        const message = await get(path, { key: this.key, signal, seconds: wait + 8 });
        if (signal.aborted) return;
        if (failures) checkForUpgrade();
        // The sockets failed for want of a server, and it is back.
        if (failures && !this.#socket) this.#due = 0;
        [wait, failures] = [POLL_SECONDS, 0];
        this.listener.onMessage(message, after);
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof ApiError)) throw error;
        // A proxy that cuts a long poll short has not taken the page offline.
        if (!wait) this.listener.onFailure(error);
        wait = 0;
        await pause(backOff(POLL_RETRIES, failures++));
      }
    }
  }
}
