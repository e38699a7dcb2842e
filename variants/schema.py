"""Every key of the rule language, with its type and default.

`Rules` is a variant with its parents merged in. Keys name rules, never variants.
"""

from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 2
MAX_FILES = 12
MAX_RANKS = 10
MAX_PIECE_TYPES = 31
MAX_TEXT = 2_000  # characters in one value, or in a FEN
MAX_VALUES = 5_000  # in one file
MAX_STEPS = 2_000  # directions of movement of one side, over all its kinds of piece
MAX_TURN = 99  # moves
WHITE, BLACK = 0, 1

T = TypeVar("T")

# Squares in words: "rank 2", "ranks 2-3", "last rank", "d4 e4", "d1-f3", "all", "none".
# One region for both sides is written from White's view, and its ranks are flipped for Black.
# The two regions of a `BySide` are literal squares.
Region = str
# Betza notation, from the mover's view.
Betza = str
# "draw", "white-wins", "black-wins", or a subject that depends on the ending followed by
# "-wins", "-loses" or "-scores-0.75". The subject "leader" is the side with more points.
Result = str
Rank = Annotated[int, Field(ge=1, le=MAX_RANKS)]
TurnLength = Annotated[int, Field(ge=1, le=MAX_TURN)]
Points = Annotated[float, Field(ge=-1000, le=1000)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class BySide(Section, Generic[T]):
    """A value that differs between the sides."""

    white: T
    black: T


def for_side(value: T | BySide[T], side: int) -> T:
    """The value that holds for `side`."""
    if isinstance(value, BySide):
        return value.black if side == BLACK else value.white
    return value


class ExtraMoves(Section):
    """Moves added to a piece under a name, so that several parents can each add their own."""

    moves: Betza | BySide[Betza]
    origin: Region | BySide[Region] = "all"
    within: Region | BySide[Region] = "all"  # they land on no other square, and ride over none
    resets_clock: bool | None = None  # None: as the piece's other moves do
    allows_en_passant: bool = False  # the piece can be taken on the squares that it passed


class Piece(Section):
    letter: str | None = None  # None: it only arises by flipping, and is written "+P"
    moves: Betza | BySide[Betza] = ""
    extra_moves: dict[str, ExtraMoves] = {}
    double_step: Region | BySide[Region] = "none"  # where its quiet forward steps may be doubled
    region: Region | BySide[Region] = "all"  # the squares that it may move to or be dropped on
    royal: bool | BySide[bool] = False
    royal_up_to: int | None = Field(None, ge=1)  # royal only while its side has at most this many
    pawn: bool = False  # SAN leaves its letter out
    resets_clock: bool | BySide[bool] = False
    promotes_to: list[str] | BySide[list[str]] = []
    flips_to: str | None = None  # promotion as in shogi: into, within or out of the zone
    promotion_zone: Region | BySide[Region] = "last rank"
    must_promote: bool = True
    promotes_on_capture: bool = False  # and on no other move
    flips_back: bool = False  # once flipped, wherever and whenever it would flip
    promotion_limit: int | None = Field(None, ge=1)  # no promotion to it once a side has so many
    survives_explosions: bool = False  # when it stands next to one
    drop_region: Region | BySide[Region] = "all"
    drop_file_limit: int | None = Field(None, ge=1)  # no drop on a file that has so many already
    drop_mate: bool | Literal["dropper-loses"] = True
    unlimited: bool = False  # each side can always drop another
    drop_flipped: bool = False  # it may be dropped either way up
    drop_on_both_colours: bool = False  # a side must share them evenly between the square colours
    hops_own_kind: bool = True  # False: a hop neither passes nor captures a piece of its kind
    petrifies: bool = False  # it becomes a wall when it captures
    points: int = Field(1, ge=0, le=1000)
    counting_limit: int | None = Field(None, ge=1, le=1000)  # moves to mate a bare king with one
    counting_limit_pair: int | None = Field(None, ge=1, le=1000)  # and with two or more


class Extinction(Section):
    pieces: Literal["all"] | list[str] | BySide[Literal["all"] | list[str]]  # any one listed type
    at_most: int = Field(0, ge=0, le=255)  # pieces in hand count
    opponent_at_least: int = Field(0, ge=0, le=255)
    if_both: Literal["mover", "opponent"] = "opponent"  # who is extinct when one move does both
    result: Result = "extinct-side-loses"


class Goal(Section):
    region: Region | BySide[Region]
    pieces: Literal["all"] | list[str] | BySide[Literal["all"] | list[str]] = "all"
    count: int = Field(1, ge=1, le=120)
    reply: bool = False  # the second player may draw by arriving on the very next move
    when: Literal["at-once", "unattacked", "after-reply", "unattacked-or-after-reply"] = "at-once"
    or_full: bool = False  # one piece is enough if its side moves and the region is full
    result: Result = "arriving-side-wins"


class Checks(Section):
    count: Annotated[int, Field(ge=1, le=99)] | BySide[Annotated[int, Field(ge=1, le=99)]]
    result: Result = "checker-wins"


class Row(Section):
    length: int = Field(ge=2, le=MAX_FILES)
    directions: list[Literal["horizontal", "vertical", "diagonal"]] = [
        "horizontal",
        "vertical",
        "diagonal",
    ]
    pieces: Literal["all"] | list[str] = "all"
    result: Result = "row-maker-wins"


class Turns(Section):
    moves: TurnLength | BySide[TurnLength] = 1
    first: TurnLength | None = None  # the moves of the game's first turn
    growth: int = Field(0, ge=0, le=MAX_TURN)  # added to each turn, for each turn before it
    check: Literal["ends-turn", "last-move-only"] = "ends-turn"


class Walls(Section):
    kind: Literal["duck", "anywhere", "arrow", "trail"]
    region: Region | BySide[Region] = "all"


class Surrounding(Section):
    suicide: bool = False
    superko: bool = True  # no drop may bring back an earlier board


class Area(Section):
    komi: float = Field(0, ge=-1000, le=1000)  # the second player's


class Counting(Section):
    without: list[str] = []  # nothing is counted while any of these is on the board
    moves: int | None = Field(None, ge=1, le=1000)  # where no piece gives a limit
    from_pieces: bool = False  # a bare king's count starts at the number of pieces on the board


class Chasing(Section):
    exempt: list[str] = []  # they may chase, as royal pieces may
    home: Region | BySide[Region] = "none"  # where those may be chased, too
    result: Result = "chaser-loses"


class Rules(Section):
    version: int = FORMAT_VERSION

    files: int = Field(8, ge=1, le=MAX_FILES)
    ranks: int = Field(8, ge=1, le=MAX_RANKS)
    start: str = "empty"  # a FEN, of which only the placement is required, or "empty"
    first_move: Literal["white", "black"] | None = None  # None: as `start` says
    shuffle: Literal["none", "mirrored", "independent"] = "none"  # the back ranks, as in Chess960
    pieces: dict[str, Piece] = {}

    turns: Turns | None = None
    walls: Walls | None = None
    passing: bool | Literal["when-stuck"] | BySide[bool | Literal["when-stuck"]] = False

    en_passant: Region | BySide[Region] = "all"  # passed squares, from the passing side's view
    en_passant_promotes: bool = True  # False: such a capture never promotes, even in the zone
    allow_stranded: bool = True  # a piece may go where it could never move again
    allow_checks: bool = True
    royals_may_face: bool = True  # along an open rank or file
    royals_may_flee: bool = True  # False: one in check may move only to take the checking piece
    duple_check: bool = False  # a side is in check if all that could be royal are attacked
    flips_escape_check: bool = True  # by making more pieces than are royal

    castling: bool | BySide[bool] = False  # the rights themselves come from `start`
    castling_from_move: int = Field(1, ge=1, le=10_000)
    castling_king: str | BySide[str] = "king"
    castling_rooks: list[str] | BySide[list[str]] = ["rook"]
    castling_rank: Rank | BySide[Rank] = 1
    castling_queenside_file: str | BySide[str] = "c"  # the king's; the rook lands on its inner side
    castling_kingside_file: str | BySide[str] = "g"
    castling_drop_file: str | None = None  # a king dropped here castles with rooks in the corners
    castling_past_facing: bool = True  # the king may cross a square where it faces a royal piece
    castling_same_wing: bool = True  # False: not on the wing where the opponent has castled
    castling_notation: Literal["king-move", "king-to-rook"] = "king-move"

    self_capture: bool | BySide[bool] = False
    must_capture: bool | BySide[bool] = False
    explosions: bool = False
    conversion: Literal["none", "enclosed", "adjacent", "adjacent-if-supported"] = "none"
    surrounding: Surrounding | None = None

    drops: bool | BySide[bool] = False
    captures_to_hand: bool | BySide[bool] = False
    captures_demote: bool = True  # a promoted piece goes to the hand as what it was before
    must_drop: bool | BySide[bool] = False
    drop_checks: bool = True
    gravity: bool = False
    drop_where: Literal["anywhere", "enclosing", "beside-own", "clear-of-enemy"] = "anywhere"
    first_drops: Region | BySide[Region] = "none"  # to be filled before any other square
    gating: bool = False  # the gates themselves come from `start`

    checkmate: Result = "mated-side-loses"
    stalemate: Result = "draw"  # subject: stalemated-side
    repetition: Result = "draw"  # subject: repeater
    repetition_count: int = Field(3, ge=0, le=100)  # 0: repetition ends nothing
    perpetual_check: Result | None = None  # subject: checker. None: a repetition like any other
    move_clock: int = Field(50, ge=0, le=10_000)  # moves by each side; 0: no clock
    move_clock_result: Result = "draw"  # subject: last-mover
    move_clock_checks: int | None = Field(None, ge=1, le=1000)  # further ones stop the clock
    promotion_resets_clock: bool = True
    insufficient_material: bool = True  # claimed only where the rules prove it
    bare_king: Result | None = None  # subject: bared-side
    bare_king_reply: bool = False  # against a single man, it gets one move to bare the other king
    extinction: Extinction | None = None
    goal: Goal | None = None
    checks: Checks | None = None
    row: Row | None = None
    two_passes: Result = "draw"  # subject: last-mover
    full_board: Result | None = None  # subject: last-mover
    facing_royals: Result | None = None  # subject: passer, who did not part them
    counting: Counting | None = None
    chasing: Chasing | None = None
    area: Area | None = None  # empty squares are points of a side that alone borders them
    bonus: Points | BySide[Points] = 0
    draws: Result = "draw"  # what every draw counts as: "black-wins" gives draw odds

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """As JSON, since pickle cannot find a class such as `BySide[bool]` by its name."""
        return Rules.model_validate_json, (self.model_dump_json(),)


def for_either(value: object) -> bool:
    """Whether a rule is on for at least one side."""
    return any(for_side(value, side) for side in (WHITE, BLACK))


def has_walls(rules: Rules) -> bool:
    petrifies = any(piece.petrifies for piece in rules.pieces.values())
    return rules.walls is not None or petrifies or "*" in rules.start


def places_walls(rules: Rules) -> bool:
    """Whether a move is followed by the choice of a wall."""
    return rules.walls is not None and rules.walls.kind != "trail"


def has_long_turns(rules: Rules) -> bool:
    """Whether a side may decide twice in a row."""
    return rules.turns is not None or places_walls(rules)


def has_hands(rules: Rules) -> bool:
    return for_either(rules.drops) or for_either(rules.captures_to_hand) or rules.gating
