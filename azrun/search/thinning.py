"""Making room in a full tree, so that its search can go on."""

import numpy as np
from numpy.typing import NDArray

from variants.kernel.records import Record

MOST_VISITS = 16_000_000  # beyond 2 ** 24, a node's 32-bit count stands still


def thin(
    nodes: NDArray[np.void], edges: NDArray[np.void], state: Record, most: int
) -> NDArray[np.int64]:
    """Move the most visited nodes and their children to the front. Returns where they were.

    They are at most `most`, unless the root has more children. A node that loses its children keeps
    its value with that value's weight, and its proof. So the tree must not be reused for a later
    move: a proven root would not know its way.
    """
    used = nodes[: state["nodes"]]
    order = np.argsort(-used["visits"], kind="stable")  # a parent comes before its children
    order = order[used["has_priors"][order]]
    children = np.minimum(used["visits"], used["end_edge"] - used["first_edge"])[order]
    inner = order[: max(int(np.searchsorted(np.cumsum(children), most)), 1)]
    kept = np.union1d([0], edges["child"][_edges_of(used.take(inner))])

    moved = used.take(kept)
    its_edges, counts = edges.take(_edges_of(moved)), moved["end_edge"] - moved["first_edge"]
    is_cut = ~np.isin(kept, inner)
    for field in ("child", "visits", "value", "lost"):
        its_edges[field][np.repeat(is_cut, counts)] = 0
    its_edges["child"] = np.searchsorted(kept, its_edges["child"])
    moved["unproven_edges"][is_cut] = counts[is_cut]
    moved["visits"][is_cut] = np.minimum(moved["visits"][is_cut], 2)  # 1 would clear the weight
    moved["end_edge"] = np.cumsum(counts)
    moved["first_edge"] = moved["end_edge"] - counts

    nodes[: len(moved)], edges[: len(its_edges)] = moved, its_edges
    state["nodes"], state["edges"] = len(moved), len(its_edges)
    return kept


def _edges_of(nodes: NDArray[np.void]) -> NDArray[np.int64]:
    ends = nodes["end_edge"].astype(np.int64)
    counts = ends - nodes["first_edge"]
    numbers: NDArray[np.int64] = np.repeat(ends - np.cumsum(counts), counts)
    return numbers + np.arange(len(numbers))
