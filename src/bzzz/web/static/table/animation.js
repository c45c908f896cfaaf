// An entry is told in beats: each shows a position for a while, as pieces fly to where it has them.
import { COLOURS, count, isEmpty, kinds, minus } from "./tokenGroups.js";

/** @typedef {import("../lib/types.js").Entry} Entry */
/** @typedef {import("../lib/types.js").GameEvent} GameEvent */
/** @typedef {import("../lib/types.js").Group} Group */
/** @typedef {import("../lib/types.js").Move} Move */
/** @typedef {import("../lib/types.js").Position} Position */
/** @typedef {import("../lib/i18n.js").Phrase} Phrase */
/** @typedef {{art: string, from: string, to: string, copies?: number}} Tween */

/**
 * @typedef {object} Frame
 * @property {Position} position
 * @property {number} ms at normal speed
 * @property {Phrase} says
 * @property {number} [seat] who is acting
 * @property {Move} [move]
 * @property {Tween[]} [tweens]
 * @property {import("../lib/types.js").Scored[]} [gains]
 * @property {import("./sounds.js").Sound} [sound]
 * @property {"shaking" | "open" | "counted" | "blooming"} [fists] how far the opening of the fists has got
 * @property {Phrase} [banner]
 */

/**
 * @param {Entry} entry
 * @param {Position | undefined} before
 * @param {number[]} yours
 * @returns {Frame[]} none for what needs no telling, such as a fist that closes while others are still open
 */
export function framesOf({ events, position: after, by }, before, yours) {
  if (!before || !after) return [];
  const script = new Script(before, after, events);
  for (const event of events) {
    if (event.event === "moved")
      script.move(event.move, event.says, by === "person" && yours.includes(event.move.seat ?? -1));
    else script.outcome(event);
  }
  return script.frames;
}

/** @type {(group: Group, from: string, to: string) => Tween[]} */
const tokenTweens = (group, from, to) =>
  kinds(group).map((token) => ({
    art: `token-${token}`,
    from: `${from}:${token}`,
    to: `${to}:${token}`,
    copies: count(group, token),
  }));

/** Works forward from the position before an entry, letting each change show only when its event is told. */
class Script {
  /** @type {Frame[]} */
  frames = [];

  /** @param {Position} before @param {Position} after @param {GameEvent[]} events */
  constructor(before, after, events) {
    this.now = before;
    this.after = after;
    this.events = events;
  }

  /** @type {(changes: Partial<Position>, frame: Omit<Frame, "position">) => void} */
  show(changes, frame) {
    this.now = { ...this.now, ...changes };
    this.frames.push({ ...frame, position: this.now });
  }

  /** @param {...import("../lib/types.js").Source} sources */
  gains(...sources) {
    return this.events.flatMap((event) => (event.event === "scored" && sources.includes(event.source) ? [event] : []));
  }

  /**
   * Everyone's pieces as they end up, with their scores raised by these gains only.
   * @param {import("../lib/types.js").Scored[]} gains
   */
  paid(gains) {
    return this.after.players.map((player, seat) => ({
      ...player,
      score: gains.reduce(
        (score, gain) => score + (gain.seat === seat ? gain.points : 0),
        this.now.players[seat].score,
      ),
    }));
  }

  /** @type {(move: Move, says: Phrase, own: boolean) => void} */
  move(move, says, own) {
    const { now, after } = this;
    const told = { move, says, seat: move.seat };
    // Your own tokens already lie where you put them.
    /** @type {(ms: number, tweens: Tween[]) => Omit<Frame, "position">} */
    const handled = (ms, tweens) => (own ? { ...told, ms: 200 } : { ...told, ms, tweens, sound: "token" });
    switch (move.move) {
      case "roll":
        return this.show(after, { ...told, seat: now.starter, ms: 650, sound: "dice" });
      case "assign": {
        const die = now.dice?.indexOf(move.honey) ?? 0;
        const tweens = [
          { art: "token-honey", from: `die:${die}`, to: "sky:honey", copies: move.honey },
          { art: "token-workers", from: `die:${1 - die}`, to: "sky:workers", copies: move.workers },
          { art: "token-queen", from: `mat:${move.seat}:queen`, to: "sky:queen" },
        ];
        return this.show({ sky: after.sky, queen: after.queen }, { ...told, ms: 650, tweens, sound: "token" });
      }
      case "propose":
      case "cut":
        return this.show(after, handled(800, tokenTweens(after.piles?.[1] ?? move.group, "sky", "group")));
      case "trim": {
        const removed = minus(now.proposal?.group ?? {}, move.group);
        return this.show(
          { proposal: { seat: move.seat, group: move.group } },
          handled(750, tokenTweens(removed, "group", "sky")),
        );
      }
      case "pass":
        return this.show(now.step === "work" ? { done: [...now.done, move.seat] } : {}, { ...told, ms: 260 });
      case "choose":
        return this.show({}, { ...told, ms: own ? 100 : 300 });
      case "place":
      case "leave":
        return this.fly(move, told, own || move.move === "leave" ? 400 : 520);
    }
  }

  /** @type {(move: {seat: number, from: string, to: string}, told: {says: Phrase}, ms: number) => void} */
  fly({ seat, from, to }, told, ms) {
    const { now, after } = this;
    const comb = to === "comb" ? [...now.comb, seat] : now.comb;
    /** @type {Record<string, number>} */
    const slots = { hive: seat, puddle: seat, comb: now.comb.length, branch: now.branch.length };
    /** @param {string} place */
    const spot = (place) => (Object.hasOwn(slots, place) ? `${place}:${slots[place]}` : `flower:${place}`);
    const gains = this.gains("fixed", "seasonal");
    // A finished comb's bees stay in it until its prizes are told.
    const sentHome = after.comb.length < comb.length ? comb : [];
    const players = this.paid(gains).map((player, owner) => ({
      ...player,
      hive: player.hive - sentHome.filter((bee) => bee === owner).length,
    }));
    const tweens = [{ art: `bee-${seat}`, from: spot(from), to: spot(to) }];
    const says = gains[0]?.says ?? told.says;
    this.show(
      { players, comb, branch: after.branch, flowers: after.flowers },
      { ...told, says, tweens, gains, ms, sound: gains.length ? "points" : "bee" },
    );
  }

  /** @param {GameEvent} event */
  outcome(event) {
    const { now, after } = this;
    const { says } = event;
    switch (event.event) {
      case "group_taken":
        return this.take(event.seat, event.group, says);
      case "fists_opened":
        return this.open(event);
      case "comb_finished": {
        const gains = this.gains("comb");
        const tweens = now.comb.map((seat, cell) => ({
          art: `bee-${seat}`,
          from: `comb:${cell}`,
          to: `hive:${seat}`,
        }));
        return this.show(
          { comb: after.comb, players: this.paid(gains) },
          { says, tweens, gains, ms: 1100, sound: "bloom" },
        );
      }
      case "card_drawn":
      case "deck_ran_out": {
        const { season, deck, harvests_left, last_round } = after;
        const tweens =
          event.event === "card_drawn" ? [{ art: "card-back", from: "deck", to: `card:${event.place}` }] : [];
        const banner = last_round && !now.last_round ? { key: "table.last_round" } : undefined;
        return this.show(
          { season, deck, harvests_left, last_round },
          { says, tweens, banner, ms: banner ? 1600 : 550, sound: "token" },
        );
      }
      case "round_began": {
        const banner = event.last
          ? { key: "table.last_round" }
          : { key: "table.round", params: { round: event.round } };
        return this.show(after, { says, banner, seat: event.starter, ms: event.last ? 1600 : 600 });
      }
      case "game_over": {
        const gains = this.gains("branch");
        const paying = { key: "table.told.branch" };
        if (gains.length)
          this.show({ players: after.players }, { says: paying, banner: paying, gains, ms: 2000, sound: "points" });
        return this.show(after, { says, ms: 200, sound: "end" });
      }
    }
  }

  /** @type {(seat: number, group: Group, says: Phrase) => void} */
  take(seat, group, says) {
    const { now, after } = this;
    const pile = now.piles?.findIndex((pile) => isEmpty(minus(pile, group)) && isEmpty(minus(group, pile)));
    const piles = now.piles?.map((tokens, index) => (index === pile ? {} : tokens)) ?? null;
    const players = now.players.map((player, other) =>
      other === seat ? { ...after.players[seat], score: player.score, honey: count(group, "honey") } : player,
    );
    const queen = group.queen ? seat : now.queen;
    const sky = minus(now.sky, group);
    const proposal = now.proposal && { seat, group: {} };
    const tweens = tokenTweens(group, pile === 0 ? "sky" : "group", `mat:${seat}`);
    this.show(
      { sky, piles, proposal, players, queen, done: [...now.done, seat] },
      { says, seat, tweens, ms: 480, sound: "token" },
    );
    const gains = this.gains("honey");
    if (gains.length && this.now.done.length === players.length) {
      this.show(after, { says: { key: "table.told.honey" }, gains, ms: 600, sound: "points" });
    }
  }

  /** @param {import("../lib/types.js").FistsOpened & {says: Phrase}} event */
  open({ fists, played, yields, says }) {
    const done = fists.map((_, seat) => seat);
    const tweens = fists.flatMap((fist, seat) => tokenTweens(fist, `hand:${seat}`, "sky"));
    const counted = Object.fromEntries(COLOURS.map((colour) => [colour, count(played, colour)]));
    this.show({ done }, { says: { key: "table.told.shaking" }, fists: "shaking", ms: 850, sound: "drum" });
    this.show({ players: this.paid([]) }, { says: { key: "table.told.open" }, fists: "open", ms: 750, sound: "open" });
    this.show({ played: counted }, { says, fists: "counted", tweens, ms: 850, sound: "token" });
    const lucky = Object.keys(this.now.flowers).filter((place) => yields[place] > 0).length;
    const bloomed = lucky ? { key: "table.told.blooming", params: { count: lucky } } : { key: "table.told.drooping" };
    this.show(
      { yields, step: "leave", done: [] },
      { says: bloomed, fists: "blooming", ms: 1400, sound: lucky ? "bloom" : "droop" },
    );
  }
}
