// An entry is animated in frames: each shows a position for a while, as pieces move to where it has them.
// Where the pieces are comes from the server. This only chooses when each change is seen.
import { unknown } from "../lib/unknown.js";
import { COLOURS, count, isEmpty, kinds, minus } from "./tokenGroups.js";

/** @typedef {import("../lib/types.js").Entry} Entry */
/** @typedef {import("../lib/types.js").GameEvent} GameEvent */
/** @typedef {import("../lib/types.js").Group} Group */
/** @typedef {import("../lib/types.js").Move} Move */
/** @typedef {import("../lib/types.js").Position} Position */
/** @typedef {import("../lib/types.js").Scored} Scored */
/** @typedef {import("../lib/i18n.js").Phrase} Phrase */
/** @typedef {{art: string, from: string, to: string, copies?: number}} Tween */

/**
 * @typedef {object} Frame
 * @property {Position} position
 * @property {number} ms at normal speed
 * @property {{with: string, after: number}} [overlaps] a frame of the same kind may begin after so many
 *   milliseconds, while this one's pieces are still moving
 * @property {Phrase} says
 * @property {number} [seat] who is acting
 * @property {Move} [move]
 * @property {Tween[]} [tweens]
 * @property {Scored[]} [gains]
 * @property {import("./sounds.js").Sound} [sound]
 * @property {"shaking" | "open" | "counted" | "blooming"} [fists] how far the opening of the fists has got
 * @property {Phrase} [banner]
 */

/**
 * @param {Entry} entry
 * @param {Position | undefined} before
 * @param {number[]} yours
 * @returns {Frame[]} none for what needs no animation, such as a fist that closes while others are still open
 */
export function framesOf({ events, snapshots = {}, position: after, by }, before, yours) {
  if (!before || !after) return [];
  return new Timeline(before, after, events, snapshots).build(by === "person" ? yours : []);
}

/** @type {(kind: string, after: number) => Pick<Frame, "overlaps">} */
const overlapping = (kind, after) => ({ overlaps: { with: kind, after } });

/** @type {(group: Group, from: string, to: string) => Tween[]} */
const tokenTweens = (group, from, to) =>
  kinds(group).map((token) => ({
    art: `token-${token}`,
    from: `${from}:${token}`,
    to: `${to}:${token}`,
    copies: count(group, token),
  }));

/** Works forward from the position before an entry, letting each change show only when its event comes. */
class Timeline {
  /** @type {Frame[]} */
  frames = [];
  /** This is the index of the next event. */
  next = 0;

  /**
   * @param {Position} before
   * @param {Position} after
   * @param {GameEvent[]} events
   * @param {NonNullable<Entry["snapshots"]>} snapshots
   */
  constructor(before, after, events, snapshots) {
    this.now = before;
    this.after = after;
    this.events = events;
    this.snapshots = snapshots;
  }

  /** @param {number[]} own the seats whose moves were made on this screen */
  build(own) {
    while (this.next < this.events.length) this.event(this.events[this.next++], own);
    if (this.after.last_round && !this.now.last_round) {
      const says = { key: "table.last_round" };
      this.show({ last_round: true }, { says, banner: says, ms: 1200 });
    }
    return this.frames;
  }

  /** @type {(changes: Partial<Position>, frame: Omit<Frame, "position">) => void} */
  show(changes, frame) {
    this.now = { ...this.now, ...changes };
    this.frames.push({ ...frame, position: this.now });
  }

  /**
   * The position in the first snapshot at or after this event, or else at the entry's end.
   * @param {number} index
   * @returns {Position}
   */
  snapshot(index) {
    return { ...this.after, ...Object.entries(this.snapshots).find(([at]) => Number(at) >= index)?.[1] };
  }

  /**
   * Returns consumes the `scored` events that come next, as long as they are from these sources.
   * @param {...import("../lib/types.js").Source} sources
   */
  takeGains(...sources) {
    const gains = [];
    for (const event of this.events.slice(this.next)) {
      if (event.event !== "scored" || !sources.includes(event.source)) break;
      gains.push(event);
    }
    this.next += gains.length;
    return gains;
  }

  /**
   * Returns the bees and the players as the next event finds them, but with scores raised by these gains only.
   * @param {Scored[]} gains
   */
  pieces(gains) {
    const { players, comb, branch, flowers } = this.snapshot(this.next);
    /** @param {number} seat */
    const score = (seat) =>
      gains.reduce((sum, gain) => sum + (gain.seat === seat ? gain.points : 0), this.now.players[seat].score);
    return { players: players.map((player, seat) => ({ ...player, score: score(seat) })), comb, branch, flowers };
  }

  /** @type {(event: GameEvent, own: number[]) => void} */
  event(event, own) {
    const { now, after } = this;
    const { says } = event;
    switch (event.event) {
      case "moved":
        return this.move(event.move, says, own.includes(event.move.seat ?? -1));
      case "group_taken":
        return this.takeGroup(event.seat, event.group, says);
      case "scored":
        return this.payOut([event, ...this.takeGains(event.source)]);
      case "fists_opened":
        return this.openFists(event);
      case "comb_finished": {
        // The comb on show changes only after this frame, since its bees must fly from the cells that they were in.
        const gains = this.takeGains("comb");
        const tweens = now.comb.map((seat, cell) => ({ art: `bee-${seat}`, from: `comb:${cell}`, to: `hive:${seat}` }));
        return this.show(this.pieces(gains), { says, tweens, gains, ms: 900, sound: "bloom" });
      }
      case "card_drawn":
      case "deck_ran_out": {
        const { season, deck, harvests_left } = after;
        const tweens =
          event.event === "card_drawn" ? [{ art: "card-back", from: "deck", to: `card:${event.place}` }] : [];
        const frame = { says, tweens, ms: 500, ...overlapping("leave", 200) };
        return this.show({ season, deck, harvests_left }, { ...frame, sound: "token" });
      }
      case "round_began": {
        // Any other round is announced while its dice roll.
        if (event.last) this.show(after, { says, banner: { key: "table.last_round" }, seat: event.starter, ms: 1200 });
        return;
      }
      case "game_over":
        return this.show(after, { says, ms: 200, sound: "end" });
      case "fist_closed":
      case "game_began":
      case "undone":
      case "rematch":
      case "joined":
      case "seat_freed":
      case "stood_in":
      case "returned":
      case "renamed":
      case "return_linked":
      case "return_agreed":
      case "links_cancelled":
      case "return_claimed":
      case "reclaimed":
      case "undo_asked":
      case "undo_agreed":
      case "undo_refused":
      case "undo_withdrawn":
      case "pause_asked":
      case "pause_agreed":
      case "pause_refused":
      case "pause_withdrawn":
      case "end_asked":
      case "end_agreed":
      case "end_refused":
      case "end_withdrawn":
      case "paused":
      case "resumed":
      case "ended":
      case "set_up":
        return;
      default:
        throw unknown("event", event);
    }
  }

  /** @type {(move: Move, says: Phrase, own: boolean) => void} */
  move(move, says, own) {
    const { now, after } = this;
    const base = { move, says, seat: move.seat };
    // Your own tokens already lie where you put them.
    /** @type {(ms: number, tweens: Tween[]) => Omit<Frame, "position">} */
    const moving = (ms, tweens) =>
      own ? { ...base, ms: 100 } : { ...base, ms, tweens, sound: "token", ...overlapping("claim", 450) };
    switch (move.move) {
      case "roll": {
        const banner = { key: "table.round", params: { round: now.round } };
        return this.show(after, { ...base, seat: now.starter, banner, ms: 500, sound: "dice" });
      }
      case "assign": {
        const die = now.dice?.indexOf(move.honey) ?? 0;
        const tweens = [
          { art: "token-honey", from: `die:${die}`, to: "sky:honey", copies: move.honey },
          { art: "token-workers", from: `die:${1 - die}`, to: "sky:workers", copies: move.workers },
          { art: "token-queen", from: `mat:${move.seat}:queen`, to: "sky:queen" },
        ];
        return this.show({ sky: after.sky, queen: after.queen }, { ...base, ms: 350, tweens, sound: "token" });
      }
      case "propose":
        return this.show(after, moving(600, tokenTweens(move.group, "sky", "group")));
      case "cut":
        return this.show(after, moving(700, tokenTweens(after.piles?.[1] ?? {}, "sky", "group")));
      case "trim": {
        const tweens = tokenTweens(minus(now.proposal?.group ?? {}, move.group), "group", "sky");
        return this.show({ proposal: { seat: move.seat, group: move.group } }, moving(600, tweens));
      }
      // The row of players goes on saying who has passed, so a pass needs hardly any time of its own.
      case "pass": {
        const [done, kind] = now.step === "work" ? [[...now.done, move.seat], "place"] : [now.done, "claim"];
        return this.show({ done }, { ...base, ms: own ? 50 : kind === "place" ? 300 : 150, ...overlapping(kind, 50) });
      }
      case "choose":
        return this.show({}, { ...base, ms: own ? 50 : 150 });
      case "place":
        return this.moveBee(move, { ...base, ms: own ? 300 : 480, ...overlapping("place", own ? 150 : 280) });
      case "leave":
        return this.moveBee(move, { ...base, ms: 450, ...overlapping("leave", move.to === "hive" ? 100 : 200) });
      // A fist is a secret, and comes as `fist_closed`.
      case "fist":
        throw new Error("a closed fist was shown");
      default:
        throw unknown("move", move);
    }
  }

  /** @type {(move: {seat: number, from: string, to: string}, base: Omit<Frame, "position">) => void} */
  moveBee({ seat, from, to }, base) {
    const gains = this.takeGains("fixed", "seasonal");
    const pieces = this.pieces(gains);
    /** @type {Record<string, number>} */
    const slots = { hive: seat, puddle: seat, comb: pieces.comb.length - 1, branch: pieces.branch.length - 1 };
    /** @param {string} place */
    const spot = (place) => (Object.hasOwn(slots, place) ? `${place}:${slots[place]}` : `flower:${place}`);
    const tweens = [{ art: `bee-${seat}`, from: spot(from), to: spot(to) }];
    const says = gains[0]?.says ?? base.says;
    this.show(pieces, { ...base, says, tweens, gains, sound: gains.length ? "points" : "bee" });
  }

  /** @type {(seat: number, group: Group, says: Phrase) => void} */
  takeGroup(seat, group, says) {
    const { now } = this;
    const { sky, players, queen, done } = this.snapshot(this.next - 1);
    const pile = now.piles?.findIndex((pile) => isEmpty(minus(pile, group)) && isEmpty(minus(group, pile)));
    const piles = now.piles?.map((tokens, index) => (index === pile ? {} : tokens)) ?? null;
    const proposal = now.proposal && { seat, group: {} };
    const tweens = tokenTweens(group, pile === 0 ? "sky" : "group", `mat:${seat}`);
    const frame = { says, seat, tweens, ms: 360, ...overlapping("take", 150) };
    this.show({ sky, piles, proposal, players, queen, done }, { ...frame, sound: "token" });
  }

  /**
   * Shows the points that come of no bee's move: those for honey, and those at the end of the game.
   * @param {Scored[]} gains all from one source
   */
  payOut(gains) {
    const [{ source }] = gains;
    const says = { key: `table.told.${source}` };
    if (source === "honey")
      this.show(this.after, { says, gains, ms: 400, ...overlapping("place", 200), sound: "points" });
    else this.show(this.pieces(gains), { says, banner: says, gains, ms: 1500, sound: "points" });
  }

  /** @param {import("../lib/types.js").FistsOpened & {says: Phrase}} event */
  openFists({ fists, played, yields, says }) {
    const done = fists.map((_, seat) => seat);
    const tweens = fists.flatMap((fist, seat) => tokenTweens(fist, `hand:${seat}`, "sky"));
    const counted = Object.fromEntries(COLOURS.map((colour) => [colour, count(played, colour)]));
    this.show({ done }, { says: { key: "table.told.shaking" }, fists: "shaking", ms: 450, sound: "drum" });
    this.show(this.pieces([]), { says: { key: "table.told.open" }, fists: "open", ms: 400, sound: "open" });
    this.show({ played: counted }, { says, fists: "counted", tweens, ms: 450, sound: "token" });
    const paying = Object.keys(this.now.flowers).filter((place) => yields[place] > 0).length;
    const bloomed = paying ? { key: "table.told.blooming", params: { count: paying } } : { key: "table.told.drooping" };
    this.show(
      { yields, step: "leave", done: [] },
      { says: bloomed, fists: "blooming", ms: 750, ...overlapping("leave", 600), sound: paying ? "bloom" : "droop" },
    );
  }
}
