"""The visual editor. A draft is its TOML: the page draws what that says, and asks for edits."""
