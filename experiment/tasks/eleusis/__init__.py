"""Eleusis-small: discovering, by playing cards, the rule that says which card may follow."""
