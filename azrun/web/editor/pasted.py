"""A Fairy-Stockfish ini that was pasted, as a draft."""

from pathlib import Path
from typing import Any

from azrun.web.editor import document
from variants import VariantError
from variants.ini.catalogue import Catalogue
from variants.ini.loader import section_to_toml
from variants.text import without_marks

_SOURCE = "the pasted text"


def convert(text: str, section: str | None) -> dict[str, Any]:
    """By default the last section, since parents stand above their children."""
    catalogue = Catalogue(Path(_SOURCE), text=without_marks(text))
    names = catalogue.names
    chosen = section if section in names else names[-1] if names else None
    found = {"sections": names, "section": chosen}
    try:
        toml = section_to_toml(catalogue, chosen)
    except VariantError as error:
        return found | {"fault": str(error)}
    return found | {"toml": document.changed(toml, {("name",): None}, _SOURCE)}
