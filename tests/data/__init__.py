import json
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
# The conformance games' rulesets. The bundled ones may be tuned; these never change.
STANDARD, DUEL, SPRAWL = (FOLDER / "rulesets" / f"{name}.toml" for name in ("standard", "duel", "sprawl"))


@cache
def conformance(name):
    lines = (FOLDER / "conformance" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]
