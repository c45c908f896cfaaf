"""Files as people write them."""

import json
import random
import unicodedata
from itertools import product

import pytest

from bzzz import BadFile, Game, Ruleset
from bzzz.game.record import record_text
from bzzz.game.ruleset.lint import warnings_for
from bzzz.game.ruleset.model import BUNDLED
from bzzz.locales import LANGUAGES
from tests.data import DUEL, SPRAWL, STANDARD, conformance
from tests.rules.scenes import ruleset

TOML = STANDARD.read_text().replace('"standard"', '"Año – 1"').replace("white-few", "más-blanca")
RECORD = record_text(conformance("games")[0]["record"]).replace("Ana", "Begoña").replace("yellow-few", "limón")
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "utf-16, little end first": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}


def faults(content, read=Ruleset.from_bytes):
    with pytest.raises(BadFile) as refused:
        read(content if isinstance(content, bytes) else content.encode(), "mine")
    assert refused.value.say("es") != refused.value.say("en")
    return refused.value.say().split("\n")


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(how):
    assert Ruleset.from_bytes(SAVED[how](TOML)) == Ruleset.from_bytes(TOML.encode())
    assert Game.from_bytes(SAVED[how](RECORD)) == Game.from_bytes(RECORD.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_no_name_makes_a_long_or_short_file_read_in_the_wrong_encoding(encoding):
    names = ["é", "Ñ", "Agüero", "ÁÉÍÓÚ", "mayoría¡olé!más", "Raúl…Raúl¡olé!niño", "Ana’s “mix” – 5€", "Begoña¡olé!"]
    names += [] if encoding == "cp1252" else ["🐝", "👩\u200d👩\u200d👧 ❤️", "Zoë蜜蜂→", "Пчела"]
    card = {"id": "a", "kind": "direct", "points": 1}
    short = ruleset(flowers=[], cards=[card], season={"in_play": 1, "face_up": 1}, name="NAME")
    texts = [short.to_toml(), json.dumps(short.to_json(), separators=(",", ":")), ruleset(name="NAME").to_toml()]
    for name, text, end in product(names, texts, ["", " "]):  # only an even length could be UTF-16
        assert Ruleset.from_bytes((text.replace("NAME", name) + end).encode(encoding)).name == name


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("max_rounds", "MAX_Rounds"),
        ("comb =", '" Comb " ='),
        ('"range"', '" Margen "'),
        ('"comparison"', '"COMPARACIÓN"'),
        ('"direct"', '"directa"'),
        ("colours =", "colors ="),
        ('"white"', '"Blancas"'),
        ("lilac = 6", "lila = 6"),
        ("points = 3", "points = 3.0"),
        ("points = 3", 'points = " 3"'),
        ("format = 1", 'format = "1"'),
    ],
)
def test_a_ruleset_reads_the_same_however_its_words_were_typed(clean, typed):
    assert clean in TOML
    assert Ruleset.from_bytes(TOML.replace(clean, typed).encode()) == Ruleset.from_bytes(TOML.encode())


@pytest.mark.parametrize(
    ("clean", "typed"),
    [("moves", "Moves "), ("roll", "ROLL"), ("white", "blanca"), ("hive", " Hive"), ("season-1", "Season-1")],
)
def test_a_record_reads_the_same_however_its_words_were_typed(clean, typed):
    assert f'"{clean}"' in RECORD
    assert Game.from_bytes(RECORD.replace(f'"{clean}"', f'"{typed}"').encode()) == Game.from_bytes(RECORD.encode())


def test_all_faults_come_at_once_each_with_its_key_and_the_likely_word():
    typed = TOML.replace("prizes", "prises").replace("max = 6, points = 8", "max = 3, points = 800", 1)
    typed = typed.replace('"variable"', '"varible"', 1).replace("direct-3b", "direct-3a")
    assert faults(typed) == [
        "mine: comb.prises: Unknown key; the keys here are: cells, prizes, later, last, ties, unfinished."
        ' Did you mean "prizes"?',
        "mine: flowers[white-many].max: The maximum, 3, is below the minimum, 4.",
        "mine: flowers[white-many].points: Expected a whole number from 1 to 99, but found 800.",
        "mine: cards[white-plus-yellow].kind: Expected one of comparison, range, variable, direct, most, least, equal, "
        'but found "varible". Did you mean "variable"?',
        'mine: cards[direct-3a].id: Another flower or card already has the id "direct-3a".',
    ]


@pytest.mark.parametrize(
    ("clean", "typed", "told"),
    [
        ("white = 6", "white = 6, blanca = 5", "tokens.white: This key is given twice."),
        ("white = 6", "white = 6, white = 5", "line 7: This key is given twice."),
        ("3 = 5", '3 = 5, "03" = 4', "bees: A number of players is given twice."),
        ("3 = 5", "6 = 5", 'bees.6: Expected a whole number from 2 to 5, but found "6".'),
        ("cells = 4", "cells = 4.5", "comb.cells: Expected a whole number from 1 to 20, but found 4.5."),
        ("cells = 4", 'cells = "4.000"', "comb.cells: Expected a whole number"),
        ("cells = 4", "cells = true", "but found true."),
        ("cells = 4", "cells = nan", "but found nan."),
        ("cells = 4", "cells = 0x" + "f" * 900, "but found a huge number."),
        ("cells = 4", "cells = " + "9" * 9000, "thousands of digits"),
        ("[8, 4]", "[8 4]", "line 9: This is not valid TOML at column"),
        ('"Año – 1"', "“Año”", "line 3: There is a curly quotation mark"),
        ("format = 1", "format = 2\nweather = 3", "Upgrade BZZZ"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_wrong_or_ambiguous_gets_one_message(clean, typed, told):
    [message] = faults(TOML.replace(clean, typed, 1))
    assert told in message


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "empty"),
        (b"```toml\nformat = 1\n```", "Remove that line"),
        (b"\x89PNG\0\0\0", "not a text file"),
        (b'{"a": "\x81"} \n\n', "not text in a known encoding"),
        (b'{"a":' * 21 + b"0" + b"}" * 21, "more than 20 levels"),
        (b'{"a":' + b"[" * 4_000_000, "more than 20 levels"),
        (b'{"a": [' + b"0," * 2_000_000 + b"0]}", "more than 600000 keys or values"),
        (RECORD[:5000].encode(), "line "),
    ],
    ids=range(8),
)
def test_what_is_not_a_file_of_ours_is_refused_by_both_readers(content, told):
    assert told in faults(content)[0]
    assert told in faults(content, Game.from_bytes)[0]


@pytest.mark.parametrize(("read", "megabytes"), [(Ruleset.from_bytes, 5), (Game.from_bytes, 10)])
def test_a_file_past_its_limit_is_refused(read, megabytes):
    assert f"larger than the limit of {megabytes} MB" in faults(b" " * (megabytes * 2**20 + 1), read)[0]


@pytest.mark.parametrize(
    "content", ["a = " + "[" * 21 + "]" * 21, "a." * 100_000 + "a = 1", "[" + "a." * 21 + "a]"], ids=range(3)
)
def test_toml_nested_too_deeply_is_refused(content):
    assert "more than 20 levels" in faults(content)[0]


def test_brackets_in_texts_and_comments_are_not_nesting():
    assert Ruleset.from_bytes((TOML.replace("Año", "[" * 30) + "# " + "{." * 50).encode()).name.startswith("[[[")
    assert Game.from_bytes(RECORD.replace("Begoña", '\\"' + "[" * 30).encode()).over


def test_one_kind_of_file_given_for_the_other_is_named():
    assert "not a ruleset" in faults(RECORD)[0]
    assert "not the record of a game" in faults(TOML, Game.from_bytes)[0]


def test_a_key_twice_in_a_record_is_never_settled_silently():
    assert (
        "start: This key is given twice" in faults(RECORD.replace('"start"', '"start": 0, "start"'), Game.from_bytes)[0]
    )
    assert "moves[1]: seat: This key" in faults(RECORD.replace('"seat"', '"seat": 2, "seat"'), Game.from_bytes)[0]


def test_a_last_comma_and_a_comment_in_json_are_named():
    assert "line 2: JSON allows no comma after" in faults('{\n"format": 1,\n}', Game.from_bytes)[0]
    assert "line 1: A comment cannot start with //" in faults(f"// saved today\n{RECORD}", Game.from_bytes)[0]


def test_a_newer_record_says_to_upgrade():
    assert faults('{"format": 2, "turns": []}', Game.from_bytes)[0].endswith("Upgrade BZZZ to open it.")


def test_the_bundled_rulesets_get_no_warning():
    assert [warning for source in (*BUNDLED, DUEL) for warning in warnings_for(Ruleset.load(source))] == []


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"tokens": {"white": 3, "yellow": 6, "lilac": 6}}, "flowers[white-many]: This flower can never pay"),
        ({"tokens": {"white": 1, "yellow": 6, "lilac": 6}}, "flowers[white-few]: This flower pays whatever"),
        ({"tokens": {"white": 0, "yellow": 0, "lilac": 0}}, "cards: Cards that can never pay"),
        ({"dice": [[0], [0]]}, "dice: Every face is 0"),
        ({"comb": {"cells": 16, "prizes": [8]}}, "comb.cells: With 3 players there are only 15 bees"),
        ({"comb": {"cells": 1, "prizes": [8, 4]}}, "comb.prizes: At most 1"),
        ({"comb": {"cells": 4, "prizes": [4, 8]}}, "comb.prizes: A later place"),
        ({"game": {"max_rounds": 4}}, "game.max_rounds: The deck needs at least 5 rounds"),
    ],
)
def test_what_is_legal_but_surely_unmeant_gets_a_warning(changes, warning):
    assert any(each.say().startswith(warning) for each in warnings_for(ruleset(**changes)))


ODD = [
    None,
    True,
    -1,
    0,
    3,
    2.5,
    10**40,
    float("inf"),
    "",
    "x",
    "\ud800",
    "\0",
    "[Range]",
    "hive",
    [],
    [[]],
    {},
    {"": 0},
]


def mutated(data, rng):
    """Replaces one value or key, anywhere, by something odd."""
    if not (data and isinstance(data, dict | list)) or rng.random() < 0.1:
        return rng.choice(ODD)
    data = data.copy()
    key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if isinstance(data, dict) and rng.random() < 0.15:
        data[str(rng.choice(ODD))] = data.pop(key)
    else:
        data[key] = mutated(data[key], rng)
    return data


def scrambled(content, rng):
    start = rng.randrange(len(content))
    piece = rng.choice([b"", rng.randbytes(2), *(bytes([byte]) for byte in b"\"'[]{}=,.\\\n#"), content[:40]])
    return content[:start] + piece + content[start + rng.choice([0, 1, 30, len(content)]) :]


def test_fuzzed_files_are_read_or_refused_and_nothing_else(fuzz_runs):
    rng, outcomes = random.Random(1), set()
    record = json.loads(RECORD)
    record["moves"] = record["moves"][:45]
    for _ in range(fuzz_runs):
        for read, content in [
            (Ruleset.from_bytes, scrambled(SPRAWL.read_bytes(), rng)),
            (Ruleset.from_bytes, json.dumps(mutated(record["ruleset"], rng)).encode()),
            (Game.from_bytes, scrambled(json.dumps(record).encode(), rng)),
            (Game.from_bytes, json.dumps(mutated(record, rng)).encode()),
        ]:
            try:
                read(content)
                outcomes.add("read")
            except BadFile as error:
                assert all(error.say(language).encode() for language in LANGUAGES)
                json.dumps([fault.to_json() for fault in error.faults], ensure_ascii=False).encode()
                outcomes.add("refused")
    assert outcomes == {"read", "refused"}
