from .board import Board as Board
from .errors import AmbiguousMoveError as AmbiguousMoveError
from .errors import FenError as FenError
from .errors import IllegalMoveError as IllegalMoveError
from .errors import VariantError as VariantError
from .language.reader import builtin_names as builtin_names
from .loader import load as load
from .variant import Variant as Variant
