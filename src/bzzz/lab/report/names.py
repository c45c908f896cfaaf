"""What the lab's sentences call things. A flower goes by its condition, since its id is in one language only."""

from bzzz import Ruleset
from bzzz.game.text.describe import describe_flower
from bzzz.lab.measure.metrics import Metric
from bzzz.locales import Phrase

FLOWER_GROUPS = ("flower", "card")


def condition_of(ruleset: Ruleset, flower_id: str) -> Phrase:
    """With its points, if another flower has the same condition and other points."""
    flower = ruleset.flower(flower_id)
    rivals = (each for each in (*ruleset.flowers, *ruleset.cards) if each.face_value != flower.face_value)
    shared = any(each.condition == flower.condition for each in rivals)
    return describe_flower(flower, "report") if shared else flower.condition


def name_of(ruleset: Ruleset, metric: Metric) -> Phrase | str:
    """The metric's subject, as it stands within a sentence."""
    if metric.group in FLOWER_GROUPS:
        return Phrase(f"lab.name.{metric.group}", condition=condition_of(ruleset, metric.subject))
    if metric.group == "source":
        return Phrase(f"lab.name.source.{metric.subject}")
    if metric.group in ("order", "branch"):
        return Phrase(f"lab.name.{metric.group}", number=metric.subject)
    return metric.subject_label


def name_in_both(ruleset: Ruleset, other: Ruleset, metric: Metric, when: str = "before") -> Phrase | str:
    """A flower whose condition differs is given that of `other` too, which comes "before" or "after" the change."""
    name = name_of(ruleset, metric)
    if metric.group not in FLOWER_GROUPS:
        return name
    own, others = (each.flower(metric.subject).condition for each in (ruleset, other))
    return name if own == others else Phrase(f"lab.name.{when}", name=name, condition=others)


def heading_of(ruleset: Ruleset, metric: Metric) -> Phrase | str:
    """The metric's subject, as it stands beside a bar."""
    return condition_of(ruleset, metric.subject) if metric.group in FLOWER_GROUPS else metric.subject_label


def label_of(ruleset: Ruleset, metric: Metric) -> Phrase:
    """Its subject and what is measured."""
    if metric.group in FLOWER_GROUPS:
        return Phrase("lab.metric.of", subject=name_of(ruleset, metric), measure=metric.measure_label)
    return metric.label


def as_sentence(clause: Phrase, language: str) -> str:
    """Findings are clauses, so that several can share a sentence."""
    return capitalised(Phrase("lab.sentence", clause=clause).say(language))


def capitalised(said: str) -> str:
    return said[:1].upper() + said[1:]
