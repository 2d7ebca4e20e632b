"""Studies: what a study file says, and the lists that it deals."""
