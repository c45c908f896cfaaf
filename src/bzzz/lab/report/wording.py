"""Names the subjects of the lab's sentences in a designer's words."""

from bzzz import Ruleset
from bzzz.game.text.describe import describe_flower
from bzzz.lab.measure.metrics import Metric
from bzzz.locales import Phrase

FLOWER_GROUPS = ("flower", "card")


def condition_of(ruleset: Ruleset, flower_id: str) -> Phrase:
    """Names a flower by its condition, since its id is in one language only.

    Its points are added if another flower has the same condition and other points.
    """
    flower = ruleset.flower(flower_id)
    rivals = (each for each in (*ruleset.flowers, *ruleset.cards) if each.face_value != flower.face_value)
    shared = any(each.condition == flower.condition for each in rivals)
    return describe_flower(flower, "report") if shared else flower.condition


def name_of(ruleset: Ruleset, metric: Metric) -> Phrase | str:
    """Names the metric's subject as it stands within a sentence."""
    if metric.group in FLOWER_GROUPS:
        return Phrase(f"lab.name.{metric.group}", condition=condition_of(ruleset, metric.subject))
    if metric.group == "source":
        return Phrase(f"lab.name.source.{metric.subject}")
    if metric.group in ("order", "branch"):
        return Phrase(f"lab.name.{metric.group}", number=metric.subject)
    return metric.subject_label


def heading_of(ruleset: Ruleset, metric: Metric) -> Phrase | str:
    """Names the metric's subject as it stands beside a bar."""
    return condition_of(ruleset, metric.subject) if metric.group in FLOWER_GROUPS else metric.subject_label


def label_of(ruleset: Ruleset, metric: Metric) -> Phrase:
    """Names the metric's subject and what is measured."""
    if metric.group in FLOWER_GROUPS:
        return Phrase("lab.metric.of", subject=name_of(ruleset, metric), measure=metric.measure_label)
    return metric.label


def as_sentence(clause: Phrase, language: str) -> str:
    """Turns a clause into a sentence. Findings are clauses, so that several can share one."""
    return capitalised(Phrase("lab.sentence", clause=clause).say(language))


def capitalised(said: str) -> str:
    return said[:1].upper() + said[1:]
