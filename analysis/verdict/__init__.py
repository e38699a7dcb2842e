"""The findings in words: of one pair of rule sets, of each rule set, and of the whole study."""
