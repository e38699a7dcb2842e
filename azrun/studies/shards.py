"""Reading a replay shard, whose numbers the learner's kernels use as indices, unchecked."""

from pathlib import Path

import numpy as np

from azrun.errors import DamagedFileError
from azrun.networks.fast.kernel.move_features import COLUMNS, ROWS
from azrun.networks.fast.layout import Layout, layout_of
from azrun.networks.resnet.planes import Planes, planes_of
from azrun.networks.samples import Samples
from azrun.settings import NetworkSettings
from azrun.store.files import Arrays, load_arrays
from variants import Variant

Shape = Layout | Planes


def shape_of(variant: Variant, network: NetworkSettings) -> Shape:
    return planes_of(variant, network.history) if network.kind == "resnet" else layout_of(variant)


def read_shard(path: Path, layout: Shape) -> Samples:
    """A whole shard of another variant is as harmful as a damaged one."""
    arrays, _ = load_arrays(path)
    model = layout.no_samples() if isinstance(layout, Planes) else Samples.empty()
    if _kinds(arrays) == _kinds(model.arrays()):
        samples = Samples.from_arrays(arrays)
        if _adds_up(samples) and _is_in_range(samples, layout):
            return samples
    raise DamagedFileError(f"{path} is damaged: it holds no positions of these rules.")


def _kinds(arrays: Arrays) -> dict[str, object]:
    return {name: (it.dtype, it.ndim, it.shape[1:]) for name, it in arrays.items()}


def _adds_up(samples: Samples) -> bool:
    ragged = (samples.feature_counts, samples.features), (samples.move_counts, samples.moves)
    return all(
        len(counts) == len(samples) and counts.min(initial=1) > 0 and counts.sum() == len(entries)
        for counts, entries in ragged
    )


def _is_in_range(samples: Samples, layout: Shape) -> bool:
    if isinstance(layout, Planes):
        return bool(
            (samples.feature_counts == 1).all()
            and samples.moves[:, 0].max(initial=0) < layout.squares * len(layout.moves)
            and np.isfinite(samples.outcomes).all()
        )
    return bool(
        samples.features.min(initial=0) >= 0
        and samples.features.max(initial=0) < layout.inputs
        and samples.moves[:, :ROWS].max(initial=0) < layout.policy_rows
        and samples.moves[:, ROWS:COLUMNS].max(initial=0) < layout.biases
        and np.isfinite(samples.outcomes).all()
    )
