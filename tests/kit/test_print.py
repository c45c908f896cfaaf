import io
import re
import shutil
import subprocess

import pytest
from PIL import Image, ImageOps
from pypdf import PdfReader
from resvg_py import svg_to_bytes

from bzzz import Ruleset
from bzzz.art import picture
from bzzz.art.svg import Drawing
from bzzz.game.ruleset.patch import with_settings
from bzzz.kit.blocks import block_json
from bzzz.kit.board import HEIGHT, WIDTH, board
from bzzz.kit.pdf import kit_pdf
from bzzz.kit.rulebook import rulebook
from bzzz.lab.recorded.survey import survey_of
from tests.commands import bzzz
from tests.data import DUEL, SPRAWL, STANDARD
from tests.rules.scenes import ruleset
from tests.strategies import largest_ruleset

BAREST = {
    "tokens": {"white": 0, "yellow": 0, "lilac": 0},
    "dice": [[0], [1, 2, 3, 4, 5]],
    "comb": {"cells": 1, "prizes": []},
    "branch": {"spaces": []},
    "season": {"in_play": 1, "face_up": 1},
    "flowers": [],
    "cards": [{"id": "a", "kind": "least", "colour": "white", "points": 1}],
}


def words(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages).split())


def printed(folder, *flags):
    """Returns the command's warnings, the sizes of the kit's pages in millimetres, and its words."""
    done = bzzz("print", STANDARD, "--out", file := folder / "kit.pdf", *flags)
    assert done.returncode == 0
    boxes = (page.mediabox for page in PdfReader(file).pages)
    sizes = {tuple(sorted(round(side * 25.4 / 72) for side in (box.width, box.height))) for box in boxes}
    return done.stderr, sizes, words(file.read_bytes())


def test_a_kit_on_a4_in_english_follows_a_setting_which_is_named_and_warned_of(tmp_path):
    warnings, sizes, text = printed(tmp_path, "--paper", "a4", "--lang", "en", "--set", "fichas.blancas=9")
    assert sizes == {(210, 297)}
    assert "The share-out" in text
    assert "Ruleset: standard + tokens.white=9" in text
    assert "warning: tokens.white: When the fists hold 7 to 9 white" in warnings


def test_a_kit_on_letter_paper_in_spanish_keeps_markup_in_a_name_as_text(tmp_path):
    name = '=1+1 #panic("x") *b* <i>$x$</i> @r \\'
    _, sizes, text = printed(tmp_path, "--paper", "Letter", "--lang", "es", "--set", f"name='{name}'")
    assert sizes == {(216, 279)}
    assert "Reparto" in text
    assert name in text


def test_cards_are_63_by_88_mm_and_each_back_is_behind_a_front(tmp_path):
    if not shutil.which("pdftoppm"):
        pytest.skip("THE KIT WAS NOT RENDERED: install pdftoppm (poppler-utils)")
    (tmp_path / "kit.pdf").write_bytes(kit_pdf(ruleset(**BAREST), "en", "a4"))
    # 254 dots an inch are ten a millimetre. The crop leaves out the cut marks.
    subprocess.run(
        ["pdftoppm", "-gray", "-r", "254", "-f", "6", "-l", "7", "kit.pdf", "page"], cwd=tmp_path, check=True
    )
    front, back = (Image.open(page).crop((100, 160, 2000, 2810)) for page in sorted(tmp_path.glob("page*")))
    left, top, right, bottom = ImageOps.invert(front).getbbox()
    assert (right - left, bottom - top) == pytest.approx((630, 880), abs=3)
    assert ImageOps.invert(ImageOps.mirror(back)).getbbox() == pytest.approx((left, top, right, bottom), abs=3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [DUEL, SPRAWL, largest_ruleset(), ruleset(**BAREST)], ids=["duel", "sprawl", "largest", "barest"]
)
def test_any_ruleset_is_printed_with_its_own_numbers_and_a_cover_of_one_page(source):
    chosen = Ruleset.load(source)
    pdf = kit_pdf(chosen, "en", "letter")
    assert f"Round {chosen.game.max_rounds} is the last in any case" in words(pdf)
    assert "Board, sheet 1 of 4" in PdfReader(io.BytesIO(pdf)).pages[1].extract_text()


def test_a_kit_replaces_a_rulesets_file_only_when_told_to(tmp_path):
    (mine := tmp_path / "mine.toml").write_text(written := Ruleset.load("duel").to_toml())
    refused = bzzz("print", "--out", mine)
    assert (refused.returncode, mine.read_text()) == (1, written)
    assert "--overwrite" in refused.stderr


@pytest.mark.parametrize("count", range(25))
def test_the_joins_of_the_board_cut_through_nothing_but_the_ground(count):
    chosen = ruleset(
        flowers=[{"id": f"f{at}", "kind": "direct", "points": at + 1} for at in range(count)],
        comb={"cells": 1 + count * 7 % 20, "prizes": [9] * (count % 6)},
        branch={"spaces": [9] * (count * 5 % 21)},
        season={"in_play": 10, "face_up": 1 + count % 4},
    )
    whole, labels = board(chosen)
    pieces = Drawing(WIDTH, HEIGHT, re.sub(r'<use href="#art-(meadow|sky)"[^>]*>', "", whole.body))
    drawn = Image.open(io.BytesIO(bytes(svg_to_bytes(picture(pieces), width=WIDTH)))).getchannel("A")
    # A pixel is a millimetre. The track, which is left out, is cut between two spaces.
    x, y = WIDTH // 2, HEIGHT // 2
    assert drawn.crop((20, 20, x, y)).getbbox()
    assert drawn.crop((x - 1, 20, x + 1, HEIGHT - 20)).getbbox() is None
    assert drawn.crop((20, y - 1, WIDTH - 20, y + 1)).getbbox() is None
    assert all(abs(label.x - x) > 20 and abs(label.y - y) > 5 for label in labels)


def test_the_rulebook_marks_our_guesses_and_not_the_owners_numbers():
    blocks = [block_json(block, str, repr) for block in rulebook(with_settings(Ruleset.load(), ["game.max_rounds=7"]))]
    house = {each["text"]: each["house"] for block in blocks for each in block.get("sentences", ())}
    assert not house["Round 7 is the last in any case."]
    assert [house[text] for text in house if "share the win" in text] == [True]
    assert sum(house.values()) > 20
    assert not house["When a new card is needed and the deck is empty, this round is the last."]


def test_a_kit_says_what_was_changed_and_ends_with_a_score_sheet_that_the_lab_reads():
    changed = with_settings(Ruleset.load("classic"), ["flowers.*-few.points=17"])
    cover, *_, last = (
        " ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(kit_pdf(changed, "es", "a4"))).pages
    )
    assert all("Cambios respecto a «classic»" in page and "17 puntos" in page for page in (cover, last))
    headings = last[last.index("partida jugador") :].split()[:11]
    rows = [",".join(headings), *(f"1,P{order},{order},1,2,3,4,5,15,9,60" for order in (1, 2, 3))]
    survey = survey_of([("sheet.csv", "\n".join(rows).encode())], changed)
    assert survey.studies[0].figures["source.branch.share"].value == 5 / 15
