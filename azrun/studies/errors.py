"""Where released programs import the errors from."""

from azrun.errors import DamagedFileError, StudyError

__all__ = ["DamagedFileError", "StudyError"]
