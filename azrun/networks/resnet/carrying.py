"""Carrying a ResNet to other pieces and boards. Its convolutions fit any board as they are."""

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.interface import Learned, Network
from azrun.networks.resnet import learner
from azrun.networks.traits import hats, traits_of
from variants import Variant
from variants.compiler.forms import Form


def likes(variant: Variant, parent: Variant) -> dict[Form, Form]:
    """For each piece, the parent's that is most like it."""
    ours, theirs = traits_of(variant).pieces, traits_of(parent).pieces
    known, nearest = parent.forms.forms[1:], ((ours[:, None] - theirs) ** 2).sum(axis=2)
    return {
        form: known[min(range(len(known)), key=lambda it: (gaps[it], known[it] != form))]
        for form, gaps in zip(variant.forms.forms[1:], nearest, strict=True)
    }


def carry(network: Network, parent: Variant, state: Arrays) -> Learned:
    """Each piece is seen as the parent's most like it, and the value's squares are stretched."""
    variant = network.variant
    along, across = (
        hats(np.linspace(0, old - 1, new), range(old)) * old / new
        for new, old in (
            (variant.rules.ranks, parent.rules.ranks),
            (variant.rules.files, parent.rules.files),
        )
    )
    hidden = (state["hidden.weight"] @ np.kron(along, across).T).astype(np.float32)
    return learner.adopt(network, parent, state | {"hidden.weight": hidden}, likes(variant, parent))
