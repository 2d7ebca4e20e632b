"""RuleShift: a sorting rule that changes with no warning and no feedback."""
