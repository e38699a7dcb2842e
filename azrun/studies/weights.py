"""Whether whole weights are a run's own, so that another's count as damaged. It needs no torch."""

from pathlib import Path

import numpy as np

from azrun.errors import DamagedFileError, StudyError
from azrun.networks.resnet import MARK, WEIGHTS_VERSION
from azrun.networks.resnet.planes import Planes
from azrun.store.files import Arrays
from azrun.studies.shards import Shape


def check_weights(path: Path, weights: Arrays, shape: Shape) -> None:
    """The sizes that follow from the rules. A network checks the rest as it is loaded."""
    if MARK in weights and weights[MARK].ravel()[:1].tolist() > [WEIGHTS_VERSION]:
        raise StudyError(f"{path} was written by a newer azrun. Upgrade azrun.")
    if isinstance(shape, Planes):
        sizes = {
            ("stem.conv.weight", 1): len(shape.inputs),
            ("moves.bias", 0): len(shape.moves),
            ("hidden.weight", 1): shape.squares,
        }
    else:
        sizes = {("rows", 0): shape.inputs, ("policy", 0): shape.policy_rows}
    for (name, axis), size in sizes.items():
        if name not in weights or weights[name].shape[axis : axis + 1] != (size,):
            raise DamagedFileError(f"{path} is damaged: it holds a network for other rules.")
    if not all(np.isfinite(it).all() for it in weights.values() if it.dtype.kind == "f"):
        raise DamagedFileError(f"{path} is damaged: it holds weights that are not numbers.")
