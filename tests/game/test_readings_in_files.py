"""A ruleset's optional keys are read as people type them, written only when needed, and warned of when idle."""

import pytest

from bzzz import BadFile, Ruleset
from bzzz.game.ruleset.lint import warnings_for
from bzzz.locales import LANGUAGES
from tests.data import READINGS, STANDARD
from tests.lab.studies import variant
from tests.rules.scenes import ruleset

TOML = READINGS.read_text(encoding="utf-8")


def retyped(*pairs):
    text = TOML
    for clean, typed in pairs:
        assert clean in text
        text = text.replace(clean, typed)
    return Ruleset.from_bytes(text.encode())


def test_keys_at_their_defaults_are_accepted_and_left_out():
    plain = Ruleset.load(STANDARD)
    data = plain.to_json()
    data["share_out"] = {"answers": "once", "next": "first-waiting"}
    data["comb"] |= {"later": [], "last": "repeats", "ties": "earlier", "unfinished": "nothing"}
    data["branch"] |= {"prizes": [], "ties": "earlier"}
    for card in data["cards"]:
        if card["kind"] == "comparison":
            card |= {"more": [card["more"]], "ties": False}
        elif card["kind"] == "variable":
            card["each"] = 1
    spelt_out = Ruleset.from_json(data)
    assert (spelt_out, spelt_out.to_toml()) == (plain, plain.to_toml())


@pytest.mark.parametrize(
    "pairs",
    [
        [("share_out", "Share-Out"), ("until-all-pass", "Until all pass"), ("after-taker", " AFTER_TAKER")],
        [("until-all-pass", "until–all–pass"), ("ties = true", 'Ties = "Yes"'), ("{ cells = 3", '{ Cells = "3"')],
        [("share_out", "reparto"), ("answers", "respuestas"), ("until-all-pass", "Hasta que todos pasen")],
        [("next", "siguiente"), ("after-taker", "tras quien toma"), ("comb =", "panal ="), ("later", "posteriores")],
        [("cells", "celdas"), ("prizes", "premios"), ("last", '"último"'), ("closes", "se cierra")],
        [("ties = true", 'empates = "sí"'), ("ties", "empates"), ("shared", "Compartidos"), ("branch", "rama")],
        [("unfinished", "sin_terminar"), ("pays", "puntúa"), ("each", "cada"), ('"equal"', '"Igualdad"')],
        [('more = ["white", "yellow"], than = "lilac"', '"más" = ["Blancas", "amarillo"], que = ["lila"]')],
    ],
)
def test_the_readings_read_as_people_type_them(pairs):
    assert retyped(*pairs) == Ruleset.load(READINGS)


@pytest.mark.parametrize(
    ("clean", "typed", "fault"),
    [
        ("closes", "closed", 'comb.last: Expected one of repeats, closes, but found "closed". Did you mean "close'),
        (
            "answers",
            "answer",
            'share_out.answer: Unknown key; the keys here are: answers, next. Did you mean "answers"',
        ),
        (
            "{ cells = 3,",
            '{ ties = "shared", cells = 3,',
            "comb.later[0].ties: Unknown key; the keys here are: cells, prizes.",
        ),
        ("{ cells = 3, prizes = [8, 4] }", "3", "comb.later[0]: Expected a table"),
        ("last =", 'empates = "shared", last =', "comb.ties: This key is given twice"),
        ("5, ties = true", "5, ties = 2", "flowers[lilac-most].ties: Expected true or false, but found 2."),
        ('than = "lilac", points = 4', 'than = "yellow", points = 4', "flowers[two-over-one].than: A comparison needs"),
        (
            'more = ["white", "yellow"]',
            'more = ["white", "blanca"]',
            "flowers[two-over-one].more: A colour is listed twice",
        ),
        ("each = 2", "each = 10", "flowers[double].each: Expected a whole number from 1 to 9"),
    ],
)
def test_a_wrong_reading_is_refused_by_its_key(clean, typed, fault):
    with pytest.raises(BadFile) as refused:
        retyped((clean, typed))
    [found] = refused.value.faults
    assert found.say().startswith(fault)
    assert found.say("es") != found.say()


@pytest.mark.parametrize("language", LANGUAGES)
def test_flowers_that_differ_have_different_words(language):
    sides = [("white", "yellow"), (["white", "lilac"], "yellow"), ("white", ["yellow", "lilac"])]
    tied = [{"kind": "comparison", "more": more, "than": than} for more, than in sides]
    tied += [{"kind": kind, "colour": "white"} for kind in ("most", "least")]
    flowers = [{**flower, "points": 1, "ties": ties} for flower in tied for ties in (False, True)]
    for colours in (["white", "yellow"], ["white", "yellow", "lilac"]):
        flowers += [{"kind": "variable", "colours": colours, "each": each} for each in (1, 2, 3)]
        flowers += [{"kind": "equal", "colours": colours, "points": 1}]
    made = ruleset(flowers=[{"id": str(number), **flower} for number, flower in enumerate(flowers)]).flowers
    assert len({flower.condition.say(language) for flower in made}) == len(flowers)


def test_readings_that_all_count_get_no_warning():
    assert warnings_for(Ruleset.load(READINGS)) == []


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        (["bees={2=5}"], "share_out.answers: Two players only cut and choose"),
        (["comb.later.0.cells=17"], "comb.later[0].cells: With 3 players there are only 15 bees"),
        (["comb.later.0.cells=17"], "comb.later[1]: No game can reach this comb"),
        (["dice=[[1],[0]]", "game.max_rounds=7"], "comb.later[1]: No game can reach this comb"),
        (["dice=[[1],[0]]", "game.max_rounds=11"], "comb.last: No game can finish the last comb"),
        (["comb.last=repeats", "comb.later.2.cells=5"], "comb.later[2]: This comb is the same as the one before"),
        (["comb.later.1.prizes=[1,2]"], "comb.later[1].prizes: A later place wins more"),
        (["comb.later=[]", "comb.cells=1"], "comb.unfinished: No comb with prizes can be left part-built"),
        (["comb.later=[]", "comb.prizes=[3,3,3,3,3]"], "comb.ties: Players can never tie"),
        (
            ["comb.later=[]", "comb.cells=3", "comb.unfinished=nothing", "bees={2=5}"],
            "comb.ties: Players can never tie",
        ),
        (["branch.prizes=[]"], "branch.ties: The branch has no prizes"),
        (["branch.prizes=[0]"], "branch.prizes: Every prize is 0"),
        (["branch.spaces=[]"], "branch.prizes: The branch has no spaces"),
        (["branch.spaces=[0]"], "branch.ties: Players can never tie"),
        (["branch.spaces=[0,0]"], "branch.prizes: At most 2 can be ranked on the branch"),
    ],
)
def test_a_reading_that_can_have_no_effect_gets_a_warning(settings, warning):
    found = warnings_for(variant(*settings, of=READINGS))
    assert any(each.say().startswith(warning) and each.say("es") != each.say() for each in found)


def test_a_comb_that_the_last_worker_can_reach_gets_no_such_warning():
    found = warnings_for(variant("dice=[[1],[0]]", "game.max_rounds=8", of=READINGS))
    assert "warning.unreached" not in [each.phrase.key for each in found]
