// These are the shapes of what the service sends.

/** @typedef {import("./i18n.js").Phrase} Phrase */
/** @typedef {"white" | "yellow" | "lilac"} Colour */
/** @typedef {Colour | "honey" | "workers" | "queen"} Token */
/** @typedef {Partial<Record<Token, number>>} Group */
/** @typedef {"roll" | "assign" | "propose" | "respond" | "cut" | "choose" | "work" | "fist" | "leave" | "over"} Step */
/** @typedef {"honey" | "fixed" | "seasonal" | "comb" | "branch"} Source */
/** @typedef {"undo" | "pause" | "end"} VoteKind */

/**
 * @typedef {object} Ruleset
 * @property {string} name
 * @property {Record<string, number>} bees
 * @property {{cells: number, prizes: number[]}} comb
 * @property {{spaces: number[]}} branch
 * @property {{in_play: number, face_up: number}} season
 * @property {{max_rounds: number}} game
 * @property {{id: string, points?: number}[]} flowers
 * @property {{id: string, points?: number}[]} cards
 */

/**
 * @typedef {{move: "roll", seat?: undefined, dice: number[]}
 *   | {move: "assign", seat: number, honey: number, workers: number}
 *   | {move: "propose" | "trim" | "cut" | "fist", seat: number, group: Group}
 *   | {move: "pass", seat: number}
 *   | {move: "choose", seat: number, pile: number}
 *   | {move: "place" | "leave", seat: number, from: string, to: string}} Move
 */

/** @typedef {{score: number, hive: number, puddle: number} & Group} Player */

/**
 * @typedef {object} Position
 * @property {number} round
 * @property {Step} step
 * @property {number[]} to_move
 * @property {number} starter
 * @property {number | null} queen
 * @property {number[] | null} dice
 * @property {Group} sky
 * @property {{seat: number, group: Group} | null} proposal
 * @property {Group[] | null} piles
 * @property {number[]} done
 * @property {Group | null} played
 * @property {Player[]} players
 * @property {number[]} comb
 * @property {number} combs_finished
 * @property {number[]} branch
 * @property {Record<string, number>} flowers
 * @property {(string | null)[]} season
 * @property {number} deck
 * @property {"deck" | "round-limit" | "early" | null} ending
 * @property {number[]} winners
 * @property {boolean} last_round
 * @property {number} harvests_left
 * @property {Record<string, number> | null} yields
 */

/** @typedef {{event: "fists_opened", fists: Group[], played: Group, yields: Record<string, number>}} FistsOpened */
/** @typedef {{event: "scored", seat: number, points: number, source: Source}} Scored */

/**
 * @typedef {({event: "moved", move: Move}
 *   | {event: "fist_closed", seat: number}
 *   | {event: "group_taken", seat: number, group: Group}
 *   | Scored
 *   | FistsOpened
 *   | {event: "comb_finished"}
 *   | {event: "card_drawn" | "deck_ran_out", place: string}
 *   | {event: "round_began", round: number, starter: number, last: boolean}
 *   | {event: "game_over", winners: number[]}
 *   | {event: "game_began" | "undone" | "rematch" | "set_up" | "paused" | "ended"}
 *   | {event: "joined" | "renamed" | "seat_freed" | "stood_in" | "returned" | "resumed", seat: number}
 *   | {event: "return_linked" | "return_agreed" | "links_cancelled" | "return_claimed" | "reclaimed", seat: number}
 *   | {event: `${VoteKind}_${"asked" | "agreed" | "refused" | "withdrawn"}`, seat: number}
 * ) & {says: Phrase}} GameEvent
 */

/**
 * @typedef {object} Entry
 * @property {number} version
 * @property {number} index
 * @property {GameEvent[]} events
 * @property {Position} [position]
 * @property {Record<number, Partial<Position>>} [snapshots] by the index of an event, the pieces as they then stood
 * @property {number[]} [order] the seats of the proposal, the cut or the work that begins here, in turn order
 * @property {number[]} [to_answer] the seats that have yet to answer the proposal
 * @property {"person" | "bot" | "forced" | "clock" | "dice" | "record"} [by]
 */

/**
 * These are what one seat may do, from `bzzz.game.options`.
 * @typedef {object} Options
 * @property {number} seat
 * @property {Move[]} moves all those that hold no group
 * @property {Group | null} bounds the largest group that a move may hold
 * @property {Group | null} even an even share of the sky
 * @property {string | null} bee the bee to move next, where it cannot matter which
 * @property {Move | null} unasked the move to make, where the answer cannot matter
 */

/**
 * @typedef {object} Seat
 * @property {string | null} name
 * @property {string | null} bot
 * @property {boolean} [open]
 * @property {boolean} [host]
 * @property {boolean} [present]
 * @property {boolean} [stand_in]
 * @property {boolean} [invited]
 * @property {boolean} [return_link]
 * @property {string | null} [through] who made the return link that the seat came through; empty if that is not known
 * @property {boolean} [timed_out]
 * @property {boolean} [left] its person gave it to the stand-in
 * @property {boolean} [covered] a stand-in has made most of its moves
 * @property {string} [member] names its person all through a series
 * @property {number | null} [was] their seat at the table before
 * @property {number} [wins] in the series, like `points`
 * @property {number} [points]
 * @property {number | null} [deadline]
 * @property {number | null} [overdue_at]
 * @property {string | null} [substitute] the bot that made this bot's latest move, because it could not
 */

/**
 * @typedef {object} View
 * @property {string | null} id null in a replay
 * @property {Seat[]} seats
 * @property {number[]} yours
 * @property {number} version
 * @property {number} prompt
 * @property {Position | null} position
 * @property {Options[] | null} [guide]
 * @property {string} [task] in a replay, what the player is asked to find
 * @property {string} [ruleset]
 * @property {number} [spectators]
 * @property {number | null} [clock]
 * @property {number | null} [deadline] like every time here, in seconds since 1970 by this device's clock
 * @property {boolean} [hints]
 * @property {boolean} [compiling]
 * @property {boolean} [days]
 * @property {string | null} [rematch]
 * @property {string | null} [previous]
 * @property {{id: string, number: number, counted: number}} [series]
 * @property {number} [setups] how often the host has changed the table
 * @property {{id: number, kind: VoteKind, seat: number, undecided: number[]} | null} [vote]
 * @property {boolean} [paused]
 * @property {boolean} [ended] early, by agreement
 * @property {boolean} [freed] this device's seat was freed before the start
 * @property {{id: number, title: Phrase, body: Phrase} | null} [awaited] what the others want of this device
 * @property {("pause" | "end")[]} [can_ask]
 * @property {boolean} [host]
 * @property {boolean} [can_undo]
 * @property {boolean} [can_ask_undo]
 * @property {boolean} [can_hint]
 * @property {number[]} [can_stand_in]
 * @property {number[]} [can_reclaim]
 * @property {number[]} [can_link] the others' seats for which this device may make a return link
 * @property {{seat: number, maker: string}[]} [can_agree] the return links that this device may agree to
 * @property {boolean} [unattended] a bot stands in for every person, so nothing moves
 * @property {number | null} [can_start_at]
 * @property {number | null} [plays_on] before the start, the round of the record from which the game will go on
 * @property {Result | null} [result]
 */

/**
 * A result has the bots' levels, this person's share of the win, the help that they took, and when the game ended.
 * @typedef {{levels: number[], won: number, hints: boolean, undos: boolean, at: number}} Result
 */

/** @typedef {{prompt: number, move: Move, says: Phrase}} Hint */

/**
 * @typedef {{number: number, seat: number, name: string, text: string | null, phrase: string | null, at: number,
 *   through: string | null, game?: number, member?: string}} ChatMessage
 */

/**
 * A notice is about the table itself. One with buttons takes the prompt's place, in a turn only if it is urgent.
 * @typedef {object} Notice
 * @property {string} text
 * @property {number} [seat] whom it is about
 * @property {{label: string, act: () => Promise<unknown>, primary?: boolean}[]} [buttons]
 * @property {boolean} [urgent]
 */

/**
 * The table offers only those of these actions that it is given.
 * @typedef {object} Actions
 * @property {(move: Move) => Promise<unknown>} [move]
 * @property {() => Promise<unknown>} [undo] takes a move back, or asks the others to
 * @property {(seconds: number) => Promise<unknown>} [delay]
 * @property {(seat: number) => Promise<Hint | {status: string}>} [hint]
 * @property {(question: "why-not" | "outlook", move: Move) => Promise<any>} [ask] of a move that is being thought about
 * @property {() => unknown} [rematch]
 * @property {() => unknown} [review]
 */

export {};
