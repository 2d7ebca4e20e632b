"""What programs written against the first release rely on. make.py says how it was found."""
