"""Knowledge that moves between rule sets: each weight as a sum over what the rules say of it."""
