// One table as this device knows it. It shows only what the server has stored, never a move on its way there.
import { ApiError, request } from "../lib/api.js";
import { pause } from "../lib/async.js";
import { Store } from "../lib/store.js";
import { Feed } from "./feed.js";
import { keyFor, saveStatus } from "./savedGames.js";

/** @typedef {import("../lib/types.js").Entry} Entry */
/** @typedef {Required<import("../lib/types.js").View> & {id: string}} TableView */
/** @typedef {{view: TableView | null, entries: Entry[], online: boolean, refusal: ApiError | null}} TableState */

const RESEND_AFTER = [300, 1000];
const PUSH_TIME = 400;

export class Connection {
  state = new Store(/** @type {TableState} */ ({ view: null, entries: [], online: true, refusal: null }));
  /** @type {Feed | null} */
  #feed = null;
  /** @type {string | null} */
  #key = null;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.path = `api/tables/${id}`;
  }

  /** Starts to follow the table, with the key that this device has now. */
  open() {
    this.close();
    this.#key = keyFor(this.id);
    this.#feed = new Feed(this.path, this.#key, {
      after: () => this.#version,
      onMessage: (message, after) => this.#receive(message, after),
      onFailure: (error) => this.#fail(error),
    });
  }

  /** Follows the table afresh if another tab has given this device a new key to it. */
  checkKey() {
    if (this.#feed && this.#key !== keyFor(this.id)) this.open();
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
   * @param {{view: TableView, events: Entry[], now: number}} message
   * @param {number} after
   */
  #receive({ view, events, now }, after) {
    if (view.version < after) {
      // The server has gone back, as it does when a backup is restored. Its game is the true one.
      this.#update({ view: null, entries: [] });
      return this.open();
    }
    if (view.version < this.#version) return this.#update({ online: true });
    const fresh = events.filter(({ version }) => version > this.#version);
    const { entries } = this.state.value;
    // The device's clock may be wrong, but it runs at the right speed.
    const deadline = view.deadline && view.deadline - now + Date.now() / 1000;
    saveStatus(view);
    this.#update({
      view: { ...view, deadline },
      entries: fresh.length ? [...entries, ...fresh] : entries,
      online: true,
    });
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
