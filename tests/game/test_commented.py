import re

import pytest

from bzzz import BadFile, Ruleset
from bzzz.game.ruleset.commented import commented_toml
from bzzz.game.ruleset.model import NAMED
from bzzz.locales import LANGUAGES
from tests.data import READINGS, SPRAWL
from tests.rules.scenes import ruleset

ODD = ruleset(name='a\n# "b" \\', flowers=[])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("source", [*NAMED, READINGS, SPRAWL, ODD], ids=[*NAMED, "readings", "sprawl", "odd"])
def test_every_key_has_a_comment_and_the_file_reads_back_with_or_without_its_defaults(source, language):
    chosen = Ruleset.load(source)
    written = commented_toml(chosen, language)
    whole = re.sub(r"(?m)^# (?=\w+\.\w+ = )", "", written)
    assert Ruleset.from_bytes(written.encode()) == Ruleset.from_bytes(whole.encode()) == chosen
    above = re.findall(r"(?m)^(.*)\n(?=[\w.]+ = )", whole)
    assert len(above) == 21
    assert all(line.startswith("# ") for line in above)


def test_a_misspelt_spanish_key_gets_its_spanish_suggestion_and_is_not_also_missing():
    with pytest.raises(BadFile) as refused:
        Ruleset.from_bytes(ruleset().to_toml().replace("comb =", "panl =").replace("white = ", "blanka = ").encode())
    assert sorted(fault.say().split("Did you mean ")[-1] for fault in refused.value.faults) == ['"blanca"?', '"panal"?']


def test_a_bundled_ruleset_answers_to_its_spanish_name():
    assert [Ruleset.load(name).name for name in ("Estándar", "duelo", "mayorias")] == ["standard", "duel", "majorities"]
