"""Writes the rulebook of a ruleset, with the house rules marked."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Literal

from bzzz import Group, Ruleset
from bzzz.art import flowers, pieces, places
from bzzz.art.svg import Drawing
from bzzz.game.group import describe_group
from bzzz.game.ruleset.diff import nearest_bundled
from bzzz.game.ruleset.flowers import KINDS, Flower
from bzzz.game.ruleset.layout import beds
from bzzz.game.text.describe import describe_flower
from bzzz.game.text.explanations import describe_comb
from bzzz.kit import illustrations
from bzzz.kit.blocks import Block, Figures, Heading, Paragraph, Sentence, Steps
from bzzz.kit.board import board
from bzzz.locales import Param, Phrase, has_text

# These sentences state a ruleset's numbers, and its answers to the workshop's questions.
_ANSWERS = tuple(
    f"rulebook.{key}"
    for key in (
        *("pieces.bees_each", "share.order", "share.next_proposer", "share.again", "share.take_again", "share.cutter"),
        *("evening.closed", "comb.", "ties.", "branch.", "flowers.twins", "kind.", "end.limit", "end.unfinished"),
    )
)


def rulebook(ruleset: Ruleset) -> list[Block]:
    """Returns the rulebook. An answer that differs from the bundled ruleset's is its owner's, and is not marked."""
    ours = _house_rules(nearest_bundled(ruleset).name)

    def marked(paragraph: Paragraph) -> Paragraph:
        return [
            Sentence(phrase, house and (not phrase.key.startswith(_ANSWERS) or phrase in ours))
            for phrase, house in paragraph
        ]

    def remarked(block: Block) -> Block:
        if isinstance(block, Steps):
            return Steps([*map(marked, block.items)], block.numbered)
        return block if isinstance(block, Heading | Figures) else marked(block)

    return [*map(remarked, _blocks(ruleset))]


@cache
def _house_rules(bundled: str) -> list[Phrase]:
    texts = (block for block in _blocks(Ruleset.load(bundled)) if not isinstance(block, Heading | Figures))
    paragraphs = (each for block in texts for each in (block.items if isinstance(block, Steps) else [block]))
    return [phrase for paragraph in paragraphs for phrase, house in paragraph if house]


def _blocks(ruleset: Ruleset) -> list[Block]:
    chapters = (_idea, _pieces, _set_up, _production, _share_out, _work, _fists, _end_of_day, _places, _flowers, _end)
    return [block for chapter in chapters for block in chapter(ruleset)]


def player_counts(ruleset: Ruleset) -> Param:
    """Says how many can play, as in "3, 4 or 5"."""
    *others, last = sorted(ruleset.bees)
    return Phrase("rulebook.or", first=", ".join(map(str, others)), last=last) if others else last


def _say(key: str, **params: Param) -> Phrase:
    return Phrase(f"rulebook.{key}", **params)


def _rule(key: str, **params: Param) -> Sentence:
    return Sentence(_say(key, **params), house=False)


def _house(key: str, **params: Param) -> Sentence:
    return Sentence(_say(key, **params), house=True)


def _listed(items: Sequence[tuple[Drawing, Phrase]], size: Literal["small", "medium"] = "medium") -> Figures:
    """Makes figures whose captions can be listed without their pictures."""
    return Figures(items, size, [caption for _, caption in items])


def _idea(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("idea")
    yield [_rule("idea.game", players=player_counts(ruleset))]
    yield [_rule("idea.source"), _house("idea.house")]


def _pieces(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("pieces")
    counts = [_say("pieces.bees_with", count=bees, players=players) for players, bees in sorted(ruleset.bees.items())]
    yield [_rule("pieces.bees"), _house("pieces.bees_each", counts=counts)]
    yield [_rule("pieces.tokens"), _house("pieces.supply")]
    supply = dict(ruleset.tokens)
    tokens = [(pieces()[f"token-{name}"], _say(f"pieces.{name}", count=supply.get(name, 0))) for name in Group._fields]
    yield _listed(tokens, "small")
    yield [_rule("pieces.dice")]
    yield _listed(
        [
            (illustrations.row(*(f"die-{face}" for face in die[:6])), _say("pieces.die", number=number, faces=die))
            for number, die in enumerate(ruleset.dice, 1)
        ]
    )


def _set_up(ruleset: Ruleset) -> Iterator[Block]:
    season = ruleset.season
    yield Heading("setup")
    cards = [_rule("setup.cards", count=len(ruleset.cards), kept=season.in_play)]
    cards += [_house("setup.unseen")] if len(ruleset.cards) > season.in_play else []
    deck = season.in_play - season.face_up
    cards += [
        _rule("setup.face_up", count=season.face_up),
        _rule("setup.deck" if deck else "setup.no_deck", count=deck),
    ]
    yield Steps([[_rule("setup.board")], cards, [_rule("setup.queen")]], numbered=True)
    yield Figures([(board(ruleset)[0], _say("setup.picture"))], "whole")


def _production(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("round")
    yield [_rule("round.phases"), _house("round.order")]
    yield Heading("production", 2)
    yield [_rule("production.roll")]
    first, second = min(ruleset.dice[0]), max(ruleset.dice[1])
    yield Figures([(illustrations.production(first, second), _say("production.example", first=first, second=second))])


def _share_out(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("share", 2)
    # Two players only ever cut and choose.
    order = ruleset.share_out.next if max(ruleset.bees) > 2 else "first-waiting"
    again = ruleset.share_out.answers == "until-all-pass"
    yield [_rule("share.all"), _house("share.group"), _house(f"share.order.{order}")]
    if max(ruleset.bees) > 2:
        yield [_rule("share.while")]
        proposing = [_rule("share.propose"), _house(f"share.next_proposer.{order}")]
        answering = [_rule("share.trim"), _house("share.again" if again else "share.once"), _house("share.removed")]
        taking = [_house("share.take_again") if again else _rule("share.take")]
        yield Steps([proposing, answering, taking], numbered=True)
        proposal, trimmed = Group(white=1, lilac=1, honey=2, workers=1), Group(white=1, lilac=1, honey=1, workers=1)
        example = ((0, proposal, "propose"), (1, trimmed, "trim"), (1, trimmed, "take_again" if again else "take"))
        yield Figures(
            [(illustrations.held(seat, group), _say(f"share.example_{step}")) for seat, group, step in example]
        )
    pair = [_house("share.cutter.pair")] if order == "after-taker" and 2 in ruleset.bees else []
    yield [_rule("share.cut"), _house(f"share.cutter.{order}"), *pair, _house("share.empty_pile")]
    piles = illustrations.piles(Group(yellow=2, honey=1, workers=2), Group(white=1, honey=2, workers=1, queen=1))
    yield Figures([(piles, _say("share.example_cut"))])
    yield [_rule("share.honey")]


def _all_flowers(ruleset: Ruleset) -> Sequence[tuple[Flower, Callable[[Flower, flowers.FlowerState], Drawing]]]:
    return [(each, flowers.fixed_flower) for each in ruleset.flowers] + [(each, flowers.card) for each in ruleset.cards]


def _work(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("work", 2)
    yield [_rule("work.turns")]
    yield Steps([[_rule("work.pay")], [_rule("work.free"), _house("work.free_where")], [_rule("work.pass")]])
    flower, draw = _all_flowers(ruleset)[0]
    paid = illustrations.flight(pieces()["hive"], draw(flower, "waiting"), "token-workers")
    free = illustrations.flight(pieces()["puddle"], draw(flower, "waiting"))
    yield Figures([(paid, _say("work.example_pay")), (free, _say("work.example_free"))])
    yield [_rule("work.keep"), _house("work.no_limit")]


def _fists(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("fists", 2)
    yield [_rule("fists.close"), _house("fists.empty")]
    yield [_rule("fists.open")]
    tokens = ruleset.tokens
    played = Group(white=tokens.white // 2, yellow=tokens.yellow // 4, lilac=tokens.lilac * 2 // 3)
    yield [_rule("fists.example", tokens=describe_group(played))]
    shown, examples, words = _all_flowers(ruleset), [], []
    for flower, draw in shown[:: max(1, len(shown) // 5)][:5]:
        pays = flower.yield_for(played.white, played.yellow, played.lilac)
        examples.append(
            (draw(flower, "bloom" if pays else "droop"), _say("fists.pays" if pays else "fists.fails", count=pays))
        )
        words.append(_say("fists.named", condition=flower.condition, points=Phrase("points", count=pays)))
    yield Figures(examples, "small", words)


def _end_of_day(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("evening", 2)
    yield [_rule("evening.turns"), _house("evening.order")]
    closed = [_house("evening.closed")] if ruleset.comb.last == "closes" else []
    yield Steps([[_rule("evening.pollen")], [_rule("evening.none"), _house("evening.free"), *closed]])
    flower, draw = _all_flowers(ruleset)[0]
    home = illustrations.flight(draw(flower, "bloom"), pieces()["hive"])
    elsewhere = illustrations.flight(draw(flower, "droop"), pieces()["puddle"])
    yield Figures([(home, _say("evening.example_pollen")), (elsewhere, _say("evening.example_none"))])
    yield [_rule("evening.harvest"), _house("evening.at_once")]


def _places(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("places")
    yield Heading("puddle", 2)
    yield [_rule("puddle.use"), _house("puddle.room")]
    yield from _comb(ruleset)
    yield from _branch(ruleset)
    drawings = {"puddle": pieces()["puddle"]}
    drawings |= {} if ruleset.comb.later else {"comb": places.combs(ruleset)[0]}
    drawings |= {"branch": places.branch_of(ruleset)} if ruleset.branch.spaces else {}
    yield Figures([(drawing, _say(name)) for name, drawing in drawings.items()])


def _comb(ruleset: Ruleset) -> Iterator[Block]:
    comb, combs = ruleset.comb, ruleset.comb.series
    yield Heading("comb", 2)
    rank = [_house("comb.rank"), _house(f"ties.{comb.ties}")]
    if comb.later:
        yield [_rule("comb.contest"), _house("comb.series", count=len(combs))]
        yield Steps([[_house("comb.listed", terms=describe_comb(each))] for each in combs], numbered=True)
        numbered = enumerate(places.combs(ruleset)[: len(combs)], 1)
        yield Figures([(drawing, _say("comb.numbered", number=number)) for number, drawing in numbered])
        yield [_rule("comb.marks")]
        yield [_house("comb.filling"), *rank, _house("comb.own_prizes")]
    else:
        prizes = _house("comb.prizes" if comb.prizes else "comb.no_prizes", count=len(comb.prizes), prizes=comb.prizes)
        yield [_rule("comb.contest"), _house("comb.cells", count=comb.cells), *rank, prizes]
    after = _house(f"comb.{'later' if comb.later else 'only'}.{comb.last}")
    yield [_house("comb.home"), after, _house(f"comb.unfinished.{comb.unfinished}")]


def _branch(ruleset: Ruleset) -> Iterator[Block]:
    spaces, prizes = ruleset.branch.spaces, ruleset.branch.prizes
    yield Heading("branch", 2)
    room = "no_spaces" if not spaces else "spaces" if any(spaces) or not prizes else "bare_spaces"
    yield [_rule("branch.colony"), _house(f"branch.{room}", spaces=spaces, count=len(spaces))]
    if spaces and prizes:
        paid = _house("comb.prizes", count=len(prizes), prizes=prizes)
        yield [_house("branch.rank"), _house(f"ties.{ruleset.branch.ties}"), paid]


def _flowers(ruleset: Ruleset) -> Iterator[Block]:
    fixed, shown = beds(ruleset), [flower for flower, _ in _all_flowers(ruleset)]
    yield Heading("flowers")
    yield [_rule("flowers.read"), _house("flowers.twins" if len(fixed) < len(ruleset.flowers) else "flowers.room")]
    by_kind = ([flower for flower in shown if flower.kind == kind] for kind in KINDS)
    yield Steps([_kind(alike) for alike in by_kind if alike])
    if fixed:
        yield Heading("fixed", 2)
        yield _gallery([(flowers.bed(bed), _bed_terms(bed)) for bed in fixed])
    yield Heading("cards", 2)
    yield _gallery([(flowers.card(card), describe_flower(card, "rulebook")) for card in ruleset.cards])


def _kind(alike: Sequence[Flower]) -> list[Sentence]:
    """Returns the rule of one kind of flower, with the house rules that these flowers need."""
    kind = alike[0].kind
    scaled = any(getattr(flower, "each", 1) > 1 for flower in alike)
    said = [Sentence(_say(f"kind.{kind}_each" if scaled else f"kind.{kind}"), KINDS[kind].house_rule)]
    said += [_house("kind.each")] if scaled else []
    if kind == "comparison" and any(len(flower.counted + flower.against) > 2 for flower in alike):
        said.append(_house("kind.sides"))
    if ties := {flower.ties for flower in alike if hasattr(flower, "ties")}:
        said.append(_house(f"kind.ties.{'some' if len(ties) > 1 else 'all' if True in ties else 'none'}"))
    return said + ([_house(f"kind.{kind}_house")] if has_text(f"rulebook.kind.{kind}_house") else [])


def _bed_terms(bed: Sequence[Flower]) -> Phrase:
    says = describe_flower(bed[0], "rulebook")
    return _say("twins", says=says) if len(bed) > 1 else says


def _gallery(figures: Sequence[tuple[Drawing, Phrase]]) -> Figures:
    """Makes figures of flowers, and shows those that are alike once."""
    copies = Counter(drawing for drawing, _ in figures)
    return _listed(
        [
            (drawing, says if copies[drawing] == 1 else _say("copies", count=copies[drawing], says=says))
            for drawing, says in dict(figures).items()
        ],
        "small",
    )


def _end(ruleset: Ruleset) -> Iterator[Block]:
    yield Heading("end")
    harvests = ruleset.season.in_play - ruleset.season.face_up + 1
    yield [
        _rule("end.deck"),
        _house("end.harvests", count=harvests),
        _house("end.limit", round=ruleset.game.max_rounds),
    ]
    unfinished = [_house("end.unfinished")] if ruleset.comb.unfinished == "pays" else []
    yield [_rule("end.winner"), *unfinished, _house("end.tie")]
    yield Heading("secrets")
    yield [_rule("secrets.hidden"), _house("secrets.rest")]
