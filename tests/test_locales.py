import re
from collections import Counter
from pathlib import Path

import pytest
from babel import Locale

import bzzz
from bzzz import locales
from bzzz.locales import LANGUAGES, area, catalogue
from bzzz.rules import Reason

AREAS = [path.stem for path in (Path(locales.__file__).parent / "en").glob("*.json")]


def placeholders(entry):
    forms = entry.values() if isinstance(entry, dict) else [entry]
    return {name for form in forms for name in re.findall(r"{(\w+)}", form)} - {"count"}


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
@pytest.mark.parametrize("name", sorted(AREAS))
def test_every_language_has_the_keys_and_placeholders_of_english(name, language):
    english, other = area("en", name), area(language, name)
    assert {key: placeholders(entry) for key, entry in other.items()} == {
        key: placeholders(entry) for key, entry in english.items()
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_plural_has_the_form_other_and_only_forms_that_its_language_has(language):
    categories = {*Locale(language).plural_form.tags, "other"}
    plurals = {key: set(entry) for key, entry in catalogue(language).items() if isinstance(entry, dict)}
    assert plurals
    assert [key for key, forms in plurals.items() if not {"other"} <= forms <= categories] == []


def test_a_count_picks_its_plural_form_or_else_other():
    # A million is `many` in Spanish, for which the catalogue has no form.
    said = [locales.text("es", "points", count=count) for count in (0, 1, 1.5, 2, 10**6)]
    assert said == ["0 puntos", "1 punto", "1,5 puntos", "2 puntos", "1000000 puntos"]


def test_no_key_is_in_two_areas():
    assert [key for key, uses in Counter(key for name in AREAS for key in area("en", name)).items() if uses > 1] == []


def test_every_key_that_the_source_spells_out_is_in_the_catalogue():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(bzzz.__file__).parent.rglob("*.py"))
    keys = set(re.findall(r'(?:Phrase\(|text\(\w+, )"([\w.]+)"', source))
    keys |= {f"refusal.{reason.name.lower()}" for reason in Reason if reason}
    assert len(keys) > 100
    assert keys - set(catalogue("en")) == set()


@pytest.mark.parametrize(
    ("asked", "spoken"), [("es_MX.UTF-8", "es"), ("Spanish_Spain", "es"), ("C", "en"), ("tlh", "en")]
)
def test_the_language_is_the_systems_where_we_have_it(asked, spoken, monkeypatch):
    monkeypatch.delenv("BZZZ_LANG")
    monkeypatch.setenv("LC_ALL", asked)
    assert locales.user_language() == spoken
