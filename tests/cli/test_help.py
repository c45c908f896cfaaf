import ast
import os
from pathlib import Path

import pytest
import typer

from bzzz import cli
from bzzz.cli.dispatch import COMMANDS
from bzzz.cli.help import texts_of
from bzzz.locales import LANGUAGES, help_translations


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs a command line in this process, since none of these gets as far as doing anything."""
    monkeypatch.setitem(os.environ, "BZZZ_LANG", "en")
    monkeypatch.setenv("COLUMNS", "80")

    def run(line):
        with pytest.raises(SystemExit) as end:
            cli.main(line.split())
        return end.value.code, *capsys.readouterr()

    return run


def refusals():
    for file in Path(cli.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "typer.BadParameter":
                assert isinstance(node.args[0], ast.Constant), f"{file.name}: only a fixed text can be translated"
                yield node.args[0].value


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_every_help_text_and_refusal_is_translated(language):
    english = dict.fromkeys([*texts_of(typer.main.get_command(cli.application())), *refusals()])
    assert len(english) > 100
    missing = [each for each in english if each not in help_translations(language)]
    assert not missing, "\n".join([f"Add these to a file in src/bzzz/locales/{language}/help/:", *missing])


@pytest.mark.parametrize("command", ["", *COMMANDS, "rules show", "rules check"])
def test_help_is_in_spanish_and_fits_the_terminal(run, command):
    status, page, _ = run(f"{command} --help --lang es")
    assert status == 0
    assert page.startswith(f"Uso: bzzz {command}")
    assert max(map(len, page.splitlines())) < 80
    assert not {"the", "The", "of", "Default:", "Options:", "FILE"} & set(page.split())


@pytest.mark.parametrize("asked", ["--lang es", "--lang=ES", "--lang es_MX.UTF-8", "--lang español", "--lang spanish"])
def test_the_language_may_stand_before_the_command(run, asked):
    assert run(f"{asked} simulate -h")[1].startswith("Uso: bzzz simulate [OPCIONES]")


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("simulat", 'No existe la orden "simulat"; las órdenes son: serve, '),
        ("rules", "Falta una de estas órdenes: show, check."),
        ("rules check", "Falta ARCHIVO..."),
        ("rules show a b", 'Sobra un argumento: "b".'),
        ("prune", "Falta --older-than."),
        ("prune --older", 'No existe la opción "--older". ¿Querías decir "--older-than"?'),
        ("prune --older-than", "--older-than necesita un valor."),
        ("prune --older-than 3 --yes=1", "--yes no lleva valor."),
        ("prune --older-than -1", '--older-than: Se esperaba un número entero de 0 a 100000, pero hay "-1".'),
        ("play --seed tres", '--seed: Se esperaba un número entero, pero hay "tres".'),
        ("tournament --margin x", '--margin: Se esperaba un número de 0,1 a 45, pero hay "x".'),
        ("print --paper a3", '--paper: Se esperaba una de estas palabras: a4, letter; pero hay "a3".'),
        ("--public-url x", "--public-url: se esperaba una dirección como"),
        ("--json simulate", "La orden va antes de sus opciones: bzzz simulate"),
        ("--lang fr play", '--lang: Se esperaba una de estas palabras: en, es; pero hay "fr".'),
        ("play --lang", "--lang necesita un valor."),
    ],
)
def test_a_usage_error_names_its_cause_in_spanish(run, line, fault):
    status, out, error = run(f"--lang es {line}")
    assert (status, out) == (2, "")
    assert error.startswith(fault)
