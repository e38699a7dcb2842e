"""Where released programs import the events from."""

from azrun.events import Event, Listener, Notice, Progress, Stage, ignore

__all__ = ["Event", "Listener", "Notice", "Progress", "Stage", "ignore"]
