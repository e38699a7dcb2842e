"""A variant's rules in plain English, as a difference from its parent.

Rules are turned into one sentence for each topic. The difference between two variants is the
sentences that differ, so it comes from the rules in force and never from how a file is written.
"""

from variants.explain.statements import statements
from variants.family import common_ancestor
from variants.language.hook_source import docstrings
from variants.schema import Rules
from variants.text import listed
from variants.variant import Variant


def describe(variant: Variant, base: Variant | None = None) -> list[str]:
    """Sentences that say how a variant differs from `base`, by default its parent.

    Several parents are represented by their common ancestor. Without one, all rules are given.
    """
    base = base or parent_of(variant)
    if base is None:
        return describe_fully(variant)
    changes = differences(variant.rules, base.rules)
    if variant.hooks != base.hooks:
        changes += _hooks(variant) or [f"The Python hooks of {base.name} do not apply."]
    if not changes:
        return [f"The rules are the same as in {base.name}."]
    return [f"The rules are those of {base.name}, except as follows.", *changes]


def describe_fully(variant: Variant) -> list[str]:
    topics = statements(variant.rules).values()
    return [it.sentence for topic in topics for it in topic if it.notable] + _hooks(variant)


def parent_of(variant: Variant) -> Variant | None:
    parents = variant.parents
    return parents[0] if len(parents) == 1 else common_ancestor(parents)


def differences(rules: Rules, base: Rules) -> list[str]:
    old, new = statements(base), statements(rules)
    gone = [name for name in base.pieces if name not in rules.pieces]
    sentences = [f"There is no {listed(gone, 'or')}."] if gone else []
    for topic, said in new.items():
        before = old.get(topic, [])
        if said != before:
            is_same = [it.sentence for it in said] == [it.sentence for it in before]
            is_withdrawn = not is_same and any(it.notable for it in before)
            sentences += [it.sentence for it in said if it.notable or is_withdrawn]
    for name, piece in base.pieces.items():
        if name in rules.pieces:
            lost = [it for it in piece.extra_moves if it not in rules.pieces[name].extra_moves]
            sentences += [f'The {name} no longer has its "{title}" moves.' for title in lost]
    return sentences


def _hooks(variant: Variant) -> list[str]:
    kinds = {"allow_move": "forbids some moves", "ending": "can end the game"}
    return [
        f"A Python hook {kinds[name]}{f': {text}' if text else '.'}"
        for name, text in docstrings(variant.hooks or "").items()
    ]
