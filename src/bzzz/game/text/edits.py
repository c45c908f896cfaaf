"""Puts the differences between two rulesets into a designer's words instead of the file's keys."""

from collections.abc import Iterator, Sequence
from typing import Any

from bzzz.game.ruleset.diff import Change, changes
from bzzz.game.ruleset.flowers import Flower
from bzzz.game.ruleset.model import Ruleset
from bzzz.game.text.describe import describe_flower
from bzzz.locales import Param, Phrase, has_text

_GROUPED_KEYS = ("name", "tokens", "flowers", "cards", "comb.cells", "comb.prizes", "comb.later")


def edits(a: Ruleset, b: Ruleset) -> list[Phrase]:
    """Returns a clause for each change. The same change to several things gets one clause."""
    rest = [each for each in changes(a, b) if not each.key.startswith(_GROUPED_KEYS)]
    return [
        *_tokens(a, b),
        *_combs(a, b),
        *(phrase for each in rest for phrase in _other(each)),
        *_flowers("flower", a.flowers, b.flowers),
        *_flowers("card", a.cards, b.cards),
    ]


def at_most(count: int, clauses: Sequence[Phrase]) -> list[Phrase]:
    """Shortens a list of edits, with a last clause that counts the rest."""
    if len(clauses) <= count:
        return list(clauses)
    return [*clauses[: count - 1], Phrase("lab.edit.more", count=len(clauses) - count + 1)]


def _numbers(value: Any) -> Param:
    if isinstance(value, list | tuple):
        return "/".join(map(str, value)) or Phrase("lab.edit.nothing")
    return str(value)


def _other(change: Change) -> Iterator[Phrase]:
    key, a, b = change
    if key == "dice":
        for number, (old, new) in enumerate(zip(a, b, strict=True), 1):
            if old != new:
                yield Phrase("lab.edit.die", number=number, a=_numbers(old), b=_numbers(new))
    elif key.startswith("bees."):
        kind = "added" if a is None else "removed" if b is None else "changed"
        yield Phrase(f"lab.edit.bees.{kind}", players=key.removeprefix("bees."), a=str(a), count=b or 0)
    elif isinstance(b, str) and has_text(f"lab.edit.{key}.{b}"):
        yield Phrase(f"lab.edit.{key}.{b}")
    elif has_text(f"lab.edit.{key}"):
        yield Phrase(f"lab.edit.{key}", a=_numbers(a), b=_numbers(b))
    else:
        yield change.phrase


def _tokens(a: Ruleset, b: Ruleset) -> Iterator[Phrase]:
    colours: dict[tuple[int, int], list[Phrase]] = {}
    for (colour, old), (_, new) in zip(a.tokens, b.tokens, strict=True):
        if old != new:
            colours.setdefault((old, new), []).append(Phrase(f"colour.{colour}"))
    for (old, new), named in colours.items():
        yield Phrase("lab.edit.tokens", colours=named, a=old, b=new, count=len(named))


def _combs(a: Ruleset, b: Ruleset) -> Iterator[Phrase]:
    first, second = a.comb.series, b.comb.series
    for key in ("cells", "prizes"):
        numbers: dict[tuple[object, object], list[int]] = {}
        for number, pair in enumerate(zip(first, second, strict=False), 1):
            old, new = (getattr(comb, key) for comb in pair)
            if old != new:
                numbers.setdefault((old, new), []).append(number)
        for (old, new), which in numbers.items():
            combs = Phrase("lab.edit.combs.all" if len(which) == len(second) else "lab.edit.combs.some", **_of(which))
            yield Phrase(f"lab.edit.comb.{key}", combs=combs, a=_numbers(old), b=_numbers(new))
    if len(second) < len(first):
        yield Phrase("lab.edit.combs.removed", **_of(range(len(second) + 1, len(first) + 1)))
    for number, comb in enumerate(second[len(first) :], len(first) + 1):
        yield Phrase("lab.edit.combs.added", number=number, count=comb.cells, prizes=_numbers(comb.prizes))


def _of(which: Sequence[Param]) -> dict[str, Param]:
    return {"which": list(which), "count": len(which)}


def _flowers(group: str, first: Sequence[Flower], second: Sequence[Flower]) -> Iterator[Phrase]:
    def terms(flower: Flower) -> Phrase:
        return Phrase("lab.quoted", text=describe_flower(flower, "report"))

    def subject(which: Sequence[Phrase]) -> dict[str, Param]:
        return {"subject": Phrase(f"lab.edit.{group}", **_of(which)), "count": len(which)}

    before, after = ({flower.id: flower for flower in flowers} for flowers in (first, second))
    repriced: dict[tuple[int, int], list[Phrase]] = {}
    reworded: list[tuple[Phrase, Phrase]] = []
    for old, new in ((before[key], after[key]) for key in before if key in after):
        if old.condition != new.condition:
            reworded.append((terms(old), terms(new)))
        elif old.face_value != new.face_value:
            repriced.setdefault((old.face_value, new.face_value), []).append(Phrase("lab.quoted", text=old.condition))
    for (was, now), which in repriced.items():
        yield Phrase("lab.edit.points", **subject(which), a=was, b=Phrase("points", count=now))
    for old_terms, new_terms in reworded:
        yield Phrase("lab.edit.becomes", **subject([old_terms]), b=new_terms)
    removed = [terms(flower) for flower in first if flower.id not in after]
    added = [terms(flower) for flower in second if flower.id not in before]
    for renamed in list(removed):
        if renamed in added:
            removed.remove(renamed)
            added.remove(renamed)
    for kind, which in (("removed", removed), ("added", added)):
        if which:
            yield Phrase(f"lab.edit.{kind}", **subject(which))
