"""The language of the server's messages."""

import pytest

from bzzz.locales import LANGUAGES, text

OTHERS = [code for code in LANGUAGES if code != "en"]
NO_TABLE = f"/api/tables/{'a' * 22}"


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("", "en"),
        ("tlh", "en"),
        ("es, en", "es"),
        ("en, es", "en"),
        ("en;q=0.1, es;q=0.9", "es"),
        ("es;q=0.999, en", "en"),
        ("es;q=0.5, en;q=0.5", "es"),
        ("en-GB;q=0.2, es-419;q=0.4, en;q=0.3", "es"),
        ("en;q=0.5, es;q=0.1, es-MX;q=0.9", "es"),
        ("EN-us ;\tQ=0.1 ,, ES-mx ; q=.8", "es"),
        ("es_ES", "es"),
        ("est, en;q=0.5", "en"),
        ("es;q=0", "en"),
        ("es;q=0.000, tlh", "en"),
        ("en;q=0", OTHERS[0]),
        (", ".join(f"{code};q=0" for code in LANGUAGES), "en"),
        ("es-MX;q=0, es;q=0.5, en;q=0.1", "es"),
        ("en-GB;q=0", "en"),
        ("*", "en"),
        ("en;q=0.1, *", OTHERS[0]),
        ("es;q=0.1, *;q=0.5", "en"),
        ("*;q=0, es;q=0.1", "es"),
        *((f"en;q={weight}, es;q=0.1", "es") for weight in ("", "high", "nan", "inf", "-1", "2", "1e0", "0.5.5")),
        (";;,=,q=1,-", "en"),
    ],
)
def test_a_message_is_in_the_language_of_greatest_weight(site, header, language):
    answer = site.http.get(NO_TABLE, headers={"Accept-Language": header})
    assert answer.json()["error"]["message"] == text(language, "error.no_table")


def test_a_header_on_several_lines_is_one_list(site):
    answer = site.http.get(NO_TABLE, headers=[("Accept-Language", "en;q=0.1"), ("Accept-Language", "es")])
    assert answer.json()["error"]["message"] == text("es", "error.no_table")
