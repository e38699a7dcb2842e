"""What can go wrong with a study."""


class StudyError(ValueError):
    """A study's settings or folder cannot be used as asked."""


class DamagedFileError(StudyError):
    """A stored file is not as it was written."""
