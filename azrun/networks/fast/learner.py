"""The fast network's gradient steps, in compiled code. They need no torch."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.kernel.jit import Floats
from azrun.kernel.memory import aligned
from azrun.networks.fast.carry import fitting
from azrun.networks.fast.kernel.descent import Optimiser, Room, descend
from azrun.networks.fast.kernel.gradients import Batch, Terms, Workspace
from azrun.networks.fast.kernel.records import VALUE_UNITS
from azrun.networks.fast.layout import layout_of
from azrun.networks.fast.model import FORMLESS, Model
from azrun.networks.fast.names import fitted, names_of
from azrun.networks.interface import Learned
from azrun.networks.samples import Samples
from azrun.settings import LearnerSettings, NetworkSettings
from variants import Variant
from variants.compiler.forms import Form
from variants.schema import for_side


def start(variant: Variant, network: NetworkSettings, seed: int) -> Learned:
    model = Model(layout_of(variant), network.width)
    return _learned(model, *model.initialise(seed))


def learn(
    variant: Variant,
    network: NetworkSettings,
    settings: LearnerSettings,
    state: Arrays,
    samples: Samples,
    rate: float,
) -> Learned:
    """One pass over `samples`, in their order."""
    model, adaptive = Model(layout_of(variant), network.width), settings.optimiser != "sgd"
    state = fitted(model.layout, state)
    rows, numbers = (model.row_count, network.width), (model.number_count,)
    shapes = {
        "rows": rows,
        "numbers": numbers,
        "rows.mean_square": rows[:1] if adaptive else (0,),
        "rows.column_square": rows[1:] if adaptive else (0,),
        "numbers.mean_square": numbers if adaptive else (0,),
        "rows.momentum_buffer": (0, 0) if adaptive else rows,
        "numbers.momentum_buffer": (0,) if adaptive else numbers,
    }
    new = {name: _copy(state, name, shape) for name, shape in shapes.items()}
    parameters, moments = (new["rows"], new["numbers"]), list(new.values())[2:]
    before, size = int(state.get("rows.step", 0)), settings.batch
    how = Optimiser(
        adaptive, rate, settings.momentum, settings.value_weight, size, before, *moments
    )
    work, room = _workspace(model, *parameters, samples, size)
    losses = descend(work, Batch(**samples.arrays()), how, room)

    steps = math.ceil(len(samples) / size)
    decay = rate * settings.weight_decay / (1 if adaptive else 1 - settings.momentum)
    for table in parameters:  # once for all steps, since a step leaves most rows alone
        table *= math.exp(-decay * steps)
    return Learned(
        {name: it for name, it in new.items() if it.size}
        | {"rows.step": np.array(before + steps), **names_of(model.layout)},
        model.fold(*parameters),
        *(total / max(len(samples), 1) for total in losses),
    )


def gradients(
    model: Model, rows: Floats, numbers: Floats, samples: Samples, value_weight: float
) -> tuple[Floats, Floats, tuple[float, float]]:
    """Their sums, and the mean losses. They are the velocities of a step that goes nowhere."""
    slopes, none, count = model.zeros(), np.zeros(0, np.float32), len(samples)
    how = Optimiser(False, 0.0, 0.0, value_weight, count, 0, none, none, none, *slopes)
    work, room = _workspace(model, aligned(rows), numbers, samples, count)
    policy, outcome = descend(work, Batch(**samples.arrays()), how, room)
    return *slopes, (policy / count, outcome / count)


def adopt(variant: Variant, network: NetworkSettings, parent: Variant, state: Arrays) -> Learned:
    """Inputs that are new to the parent's agent start with no weight.

    A capture of one's own piece, if the parent never saw it, starts as a quiet move does. Left at
    zero it would rank with the other captures, and crowd the sensible moves out of the search.
    """
    known = parent.forms.forms[1:]
    forms = [known.index(it if it in known else Form(it.name)) for it in variant.forms.forms[1:]]
    victims = [0, *(form + 1 for form in forms), len(known) + 1]
    old, model = (Model(layout_of(it), network.width) for it in (parent, variant))
    (rows, numbers), state = model.zeros(), fitted(old.layout, state)

    for table, places, old_table, old_places in (
        (rows, model.row_places, state["rows"], old.row_places),
        (numbers, model.number_places, state["numbers"], old.number_places),
    ):
        for name in places.keys() - {"extras"}:
            sources = old_places[name] if name in FORMLESS else old_places[name][forms]
            sources = sources[:, victims] if name == "captures" else sources
            table[places[name][: len(sources)]] = old_table[sources[: len(places[name])]]
    extras = dict(zip(old.layout.extras, old.row_places["extras"], strict=True))
    for label, place in zip(model.layout.extras, model.row_places["extras"], strict=True):
        rows[place] = state["rows"][extras[label]] if label in extras else 0
    if _takes_own(variant) and not _takes_own(parent):
        by_victim = model.number_places["captures"]
        numbers[by_victim[:, -1]] = numbers[by_victim[:, 0]]
    return _learned(model, rows, numbers)


def carry(variant: Variant, parent: Variant, weights: Arrays, is_kin: bool) -> Learned:
    model = Model(layout_of(variant), weights["rows"].shape[1])
    if variant.digest == parent.digest:
        return _learned(model, *model.unfold(weights))
    return _learned(model, *fitting.carry(variant, parent, weights, is_kin))


def _takes_own(variant: Variant) -> bool:
    return any(for_side(variant.rules.self_capture, side) for side in range(2))


def state_behind(variant: Variant, network: NetworkSettings, weights: Arrays) -> Arrays:
    model = Model(layout_of(variant), network.width)
    return _learned(model, *model.unfold(weights)).state


def _learned(model: Model, rows: Floats, numbers: Floats) -> Learned:
    state = {"rows": rows, "numbers": numbers} | names_of(model.layout)
    return Learned(state, model.fold(rows, numbers))


def _copy(state: Arrays, name: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """A moment starts at zero. The kernel checks no bounds, so no other shape may reach it."""
    array = state.get(name, np.zeros(shape, np.float32)) if "." in name else state[name]
    if array.shape != shape or array.dtype != np.float32:
        raise ValueError("this learner's state was made for other rules or settings")
    return aligned(array)


def _workspace(
    model: Model, rows: Floats, numbers: Floats, samples: Samples, size: int
) -> tuple[Workspace, Room]:
    size = min(size, len(samples))
    each = 3 * samples.feature_counts + 2 * samples.move_counts + VALUE_UNITS + 2

    def terms() -> Terms:
        count = size * int(each.max(initial=0))
        return Terms(np.empty(count, "u4"), np.empty(count, "u4"), np.empty(count, "f4"))

    def layers(count: int) -> Floats:
        return aligned(np.zeros((count, rows.shape[1]), np.float32))

    outputs = np.zeros(samples.move_counts.max(initial=VALUE_UNITS), np.float32)
    work = Workspace(
        rows, numbers, model.shared(), model.layout.inputs, np.zeros_like(numbers),
        layers(2 * size), terms(), outputs,
    )  # fmt: skip
    return work, Room(terms(), np.zeros(len(rows), np.uint32), layers(2))
