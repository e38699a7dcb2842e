"""A network's weights as a linear map of *coefficients*, whose shapes are the same for all rules.

A weight is a sum of products of three traits, each product with a coefficient of its own: a trait
of the game, one of a piece, and one of a place.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.kernel.jit import Floats
from azrun.networks.fast.carry import places
from azrun.networks.fast.kernel.features import HAND_ROWS, NEAR_ROWS, STATES
from azrun.networks.fast.kernel.gradients import BIAS_GAIN
from azrun.networks.fast.layout import layout_of
from azrun.networks.fast.model import Model
from azrun.networks.traits import Flags, Numbers, hats, traits_of
from variants import Variant
from variants.compiler.forms import Form

_CHECKS = (1, 2, 3, 5, 10)  # still to give
# The bias of a pass, for a parent that never passed: a little below the logits of the moves that it
# knows. Nothing in training holds their level, so a new generalist may need another.
_PASS, _GENERALISTS_PASS = -16 / BIAS_GAIN, -44 / BIAS_GAIN
_SMALL = 0.5  # the weight of what depends on the game, and of a piece's state


class Term(NamedTuple):
    """Its coefficients are (game, pieces, places, width), by trait."""

    name: str
    game: Floats
    pieces: Floats  # (a block's pieces, traits); or by piece and place, if there is one place
    places: Floats

    def shape(self, width: int) -> tuple[int, ...]:
        return len(self.game), self.pieces.shape[1], self.places.shape[1], width

    def project(self, coefficients: Floats) -> Floats:
        """(pieces × places, width)"""
        by_trait = sum(self.game[it] * coefficients[it] for it in np.flatnonzero(self.game))
        by_piece = self.pieces @ np.reshape(by_trait, (self.pieces.shape[1], -1))
        found = self.places @ by_piece.reshape(len(self.pieces), self.places.shape[1], -1)
        return np.reshape(found, (-1, coefficients.shape[-1]))

    def pull(self, values: Floats) -> Floats:
        """The transpose of `project`, without the game's axis."""
        by_piece = self.places.T @ values.reshape(len(self.pieces), len(self.places), -1)
        found = self.pieces.T @ by_piece.reshape(len(self.pieces), -1)
        return np.reshape(found, self.shape(-1)[1:])

    def likeness(self, other: "Term") -> Floats:
        """Of each of its weights with each of the other's."""
        return np.kron(self.pieces @ other.pieces.T, self.places @ other.places.T)


class Block(NamedTuple):
    """Weights that go by piece and place. Equal labels mean the same thing in any network."""

    is_rows: bool  # or else among the single numbers
    indices: NDArray[np.int64]  # (pieces, places), and any axes that are part of the width
    pieces: Sequence[Hashable]
    places: Sequence[Hashable]
    used: Flags  # (pieces, places): whether training ever reaches the weight
    common: list[Term]  # that hold in every game
    special: list[Term]  # that the game's traits switch on

    def read(self, rows: Floats, numbers: Floats) -> Floats:
        found = (rows if self.is_rows else numbers)[self.indices]
        return np.reshape(found, (self.used.size, -1))

    def write(self, rows: Floats, numbers: Floats, values: Floats) -> None:
        table = rows if self.is_rows else numbers
        table[self.indices] = values.reshape(self.indices.shape + table.shape[1:])

    def width(self, of_rows: int) -> int:
        return self.indices.size // self.used.size * (of_rows if self.is_rows else 1)


class Basis(NamedTuple):
    model: Model
    blocks: dict[str, Block]

    def untaught(self, passing: float = _PASS) -> tuple[Floats, Floats]:
        """The rows and numbers that no coefficient has a share in."""
        rows, numbers = self.model.zeros()
        numbers[self.model.number_places["other_biases"][:1]] = passing
        return rows, numbers

    def project(self, coefficients: Arrays) -> tuple[Floats, Floats]:
        """The rows and numbers of a learner."""
        parameters = self.untaught(_GENERALISTS_PASS)
        for block in self.blocks.values():
            terms = [it for it in block.common + block.special if it.game.any()]
            if parts := [it.project(coefficients[it.name]) for it in terms]:
                block.write(*parameters, sum(parts[1:], parts[0]))
        return parameters


@lru_cache(maxsize=64)
def basis_of(variant: Variant, width: int) -> Basis:
    model = Model(layout_of(variant), width)
    return Basis(model, dict(_Blocks(variant, model)))


class _Blocks:
    def __init__(self, variant: Variant, model: Model) -> None:
        self.variant, self.model, self.traits = variant, model, traits_of(variant)
        self.forms, self.sides = variant.forms.forms[1:], variant.tables["sides"]
        rules, symmetry = variant.rules, variant.symmetry
        self.squares = places.squares_of(rules.files, rules.ranks)
        view = rules.files, symmetry.black_view, symmetry.files
        self.labels = [(hash(view), it) for it in range(model.layout.squares)]
        self.is_mirrored = symmetry.files and self.sides["starts_royal"].all()
        self.extras: dict[object, list[int]] = {}
        for (group, _), row in zip(model.layout.extras, model.row_places["extras"], strict=True):
            self.extras.setdefault(group, []).append(row)

    def __iter__(self) -> Iterator[tuple[str, Block]]:
        yield from self._pieces()
        yield from self._policy()
        yield from self._biases()
        yield from self._others()

    def _pieces(self) -> Iterator[tuple[str, Block]]:
        at, traits, near = self.model.row_places, self.traits, places.beside_a_king()
        nearness = np.reshape(self.extras["nearness"], (-1, 2, NEAR_ROWS))
        states = _SMALL * np.eye(STATES)
        for owner in range(2):
            by_square, by_state = at["pieces_by_square"], at["pieces_by_state"]
            yield self._on_board(f"squares.{owner}", by_square[:, owner, :, 0], owner)
            yield self._block(f"states.{owner}", by_state[:, owner, 0], states, states)
            yield self._block(f"nearness.{owner}", nearness[:, owner], near.even, near.smooth)
            yield self._on_board(f"pieces.{owner}", at["pieces"][:, owner], owner, rough=True)
        if "hands" in self.extras:
            names = self.variant.forms.types
            kinds = [next(n for n, it in enumerate(self.forms) if it.name == k) for k in names]
            counts = np.kron(
                np.eye(2), np.column_stack([np.ones(HAND_ROWS), np.eye(HAND_ROWS) / 2])
            )
            indices = np.reshape(self.extras["hands"], (len(names), -1))
            pieces = [Form(it) for it in names], traits.pieces[kinds]
            yield self._block("hands", indices, counts, counts[:, :: HAND_ROWS + 1], pieces=pieces)

    def _policy(self) -> Iterator[tuple[str, Block]]:
        at, squares = self.model.row_places, self.model.layout.squares
        yield self._on_board("origins", at["origins"][:, :squares], 0)
        yield self._on_board("targets", at["targets"][:, :squares], 0, steps=1)
        drops = self.sides["drops"].any()
        yield self._block("drops", at["origins"][:, squares:], np.eye(1), np.eye(1), used=drops)
        castles = self.traits.royal[:, None] & bool(self.variant.rules.castling)
        yield self._block("wings", at["targets"][:, squares:], np.eye(2), used=castles)

    def _biases(self) -> Iterator[tuple[str, Block]]:
        at, pieces = self.model.number_places, self.traits.pieces
        victims = np.pad(pieces * _SMALL, ((1, 1), (2, 0)))
        victims[:, 0], victims[-1, 1] = 1, _SMALL  # to take one's own is much like a quiet move
        taken = np.array([True, *~self.traits.royal, self.sides["self_capture"].any()])
        captures = at["captures"].reshape(*at["captures"].shape[:2], -1)
        labels = ["nothing", *self.forms, "own"]
        yield self._block("captures", captures, victims, victims, labels=labels, used=taken)
        yield self._block("safety", at["safety"].reshape(len(pieces), 1, -1), np.eye(1), np.eye(1))

    def _others(self) -> Iterator[tuple[str, Block]]:
        traits: Any
        whole = [None], np.ones((1, 1))
        groups: dict[Any, Any] = self.extras | {"hidden": self.model.row_places["hidden"]}
        if self.model.layout.others:
            groups["other_moves"] = self.model.row_places["other_moves"]
            groups["other_biases"] = self.model.number_places["other_biases"]
        for group, rows in groups.items():
            count, labels = len(rows), None
            if group in ("nearness", "hands"):
                continue
            if group == "checks":
                traits = np.kron(np.eye(2), hats(range(count // 2), _CHECKS))
            elif group in ("en_passant", "gaps"):
                is_odd = np.arange(len(self.labels)) // self.variant.rules.files % 2
                by_square = np.column_stack([self.squares.smooth, is_odd - 0.5])
                kinds = np.eye(count // len(self.labels))
                traits = np.kron(kinds, by_square) if group == "gaps" else np.ones((count, 1))
                labels = [(self.labels[0], it) for it in range(count)]
            elif group in ("walls", "arrow", "gates", "barred", "other_moves"):
                traits, labels = None, [(self.labels[0], it) for it in range(count)]
            else:
                is_shared = group in ("bias", "clock", "castling", "mobility", "flights", "hidden")
                traits = np.eye(count) if is_shared else None
            yield self._block(group, np.array([rows]), traits, traits, labels=labels, pieces=whole)
        head = self.model.number_places["head"].reshape(1, 1, -1)
        yield self._block("head", head, np.eye(1), np.eye(1), pieces=whole)

    def _on_board(
        self, name: str, indices: NDArray[np.int64], owner: int, steps: int = 0, rough: bool = False
    ) -> tuple[str, Block]:
        """Of pieces that stand there, or arrive after so many `steps`. `rough` has few traits."""
        traits, squares, files = self.traits, self.squares, self.variant.rules.files
        # Where the view is mirrored, the mover's king is always on the left.
        kept_left = traits.royal & (owner == 0) & self.is_mirrored
        on_the_right = 2 * (np.arange(indices.shape[1]) % files - steps) >= files
        used = traits.stands[:, owner] & ~(kept_left[:, None] & on_the_right)
        pieces, special = (traits.rough, None) if rough else (traits.pieces, squares.smooth)
        _, block = self._block(
            name, indices, squares.even, special,
            labels=self.labels, pieces=(self.forms, pieces), used=used,
        )  # fmt: skip
        sided = pieces * (self.is_mirrored & ~(kept_left & (steps == 0)))[:, None]
        block.common.append(_term(f"{name}.odd", [1], sided, squares.odd))
        if not rough:
            placed, game = traits.placed[:, owner].reshape(indices.size, -1), traits.game[1:]
            block.common.append(_term(f"{name}.placed", [1], placed, np.eye(1)))
            block.special.append(_term(f"{name}.placed.by_game", game, placed, np.eye(1)))
        return name, block

    def _block(
        self,
        name: str,
        indices: NDArray[np.int64],
        common: Numbers | None = None,
        special: Numbers | None = None,
        *,
        labels: Sequence[Hashable] | None = None,
        pieces: tuple[Sequence[Hashable], Numbers] | None = None,
        used: Any = True,
    ) -> tuple[str, Block]:
        """With the places' traits for every game, and those that the game's own switch on."""
        (names, traits), game = pieces or (self.forms, self.traits.pieces), self.traits.game[1:]
        return name, Block(
            name not in self.model.number_places,
            indices,
            names,
            labels or range(indices.shape[1]),
            np.broadcast_to(used, indices.shape[:2]),
            [] if common is None else [_term(name, [1], traits, common)],
            [] if special is None else [_term(f"{name}.by_game", game, traits, special)],
        )


def _term(name: str, *traits: Any) -> Term:
    return Term(name, *(np.ascontiguousarray(it, np.float32) for it in traits))
