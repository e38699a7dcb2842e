"""The one place that tells the networks apart."""

from pathlib import Path

import numpy as np

from azrun.arrays import Arrays
from azrun.errors import DamagedFileError, StudyError
from azrun.networks.fast.network import FastNetwork
from azrun.networks.interface import Network
from azrun.networks.muzero.network import MuZeroNetwork
from azrun.networks.reinforce import ReinforceNetwork
from azrun.networks.resnet.network import ResNetwork
from azrun.settings import StudySettings
from variants import Variant

# By `network.kind`. The last one is taken to own any weights that no other claims.
NETWORKS: dict[str, type[Network]] = {
    "resnet": ResNetwork,
    "muzero": MuZeroNetwork,
    "fast": FastNetwork,
}


def network_for(variant: Variant, settings: StudySettings) -> Network:
    is_searched = settings.self_play.search != "none"
    return (NETWORKS[settings.network.kind] if is_searched else ReinforceNetwork)(variant, settings)


def network_of(variant: Variant, weights: Arrays) -> Network:
    """The kind that stored weights are of, for play."""
    return next(it for it in NETWORKS.values() if it.owns(weights))(variant, StudySettings())


def check_weights(network: Network, path: Path, weights: Arrays) -> None:
    """Another run's whole weights count as damaged. A search checks the rest of their shape."""
    if network_of(network.variant, weights).is_newer(weights):
        raise StudyError(f"{path} was written by a newer azrun. Upgrade azrun.")
    for (name, axis), size in network.weight_sizes(weights).items():
        if name not in weights or weights[name].shape[axis : axis + 1] != (size,):
            raise DamagedFileError(f"{path} is damaged: it holds a network for other rules.")
    if not all(np.isfinite(it).all() for it in weights.values() if it.dtype.kind == "f"):
        raise DamagedFileError(f"{path} is damaged: it holds weights that are not numbers.")
