"""The words of some keys as numbers, each in the order of `variants.schema`."""

from enum import IntEnum


class WallKind(IntEnum):
    NONE = 0
    DUCK = 1
    ANYWHERE = 2
    ARROW = 3
    TRAIL = 4


class Conversion(IntEnum):
    NONE = 0
    ENCLOSED = 1
    ADJACENT = 2
    ADJACENT_IF_SUPPORTED = 3


class DropWhere(IntEnum):
    ANYWHERE = 0
    ENCLOSING = 1
    BESIDE_OWN = 2
    CLEAR_OF_ENEMY = 3


class Passing(IntEnum):
    NEVER = 0
    ALWAYS = 1
    WHEN_STUCK = 2
