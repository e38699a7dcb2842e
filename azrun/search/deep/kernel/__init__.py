"""Its compiled code. The recursion is a stack of frames, so a search can pause after any node."""
