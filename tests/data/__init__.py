import json
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
# The conformance games' rulesets. The bundled ones may be tuned; these never change.
STANDARD, DUEL, SPRAWL = (FOLDER / "rulesets" / f"{name}.toml" for name in ("standard", "duel", "sprawl"))
# The frozen standard one, with every reading the other way.
READINGS = FOLDER / "rulesets" / "readings.toml"


@cache
def conformance(name):
    """The cases of the first rules, and then those of the other readings."""
    files = (FOLDER / "conformance" / f"{prefix}{name}.jsonl" for prefix in ("", "readings-"))
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
