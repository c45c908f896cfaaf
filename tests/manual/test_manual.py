import re
import subprocess
import sys

import pytest

from tests.manual.pages import examples, save_files
from tests.manual.rules_pages import PAGES, ROOT, page

MANUAL = sorted([*ROOT.glob("README*.md"), *(ROOT / "docs").rglob("*.md")])


def named(path):
    return str(path.relative_to(ROOT))


@pytest.mark.slow
@pytest.mark.parametrize("path", [path for path in MANUAL if examples(path)], ids=named)
def test_a_pages_python_examples_run_in_order(path, tmp_path):
    save_files(path, tmp_path)
    (tmp_path / "examples.py").write_text("\n".join(examples(path)), encoding="utf-8")
    done = subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", MANUAL, ids=named)
def test_a_pages_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("language", PAGES)
def test_the_rules_page_is_that_of_the_bundled_ruleset(language):
    assert PAGES[language].read_text(encoding="utf-8") == page(language), "run `make pages`"
