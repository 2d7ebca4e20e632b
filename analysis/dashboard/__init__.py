"""What the results pages show, worked out in the server's spare process.

A function here takes the database's path and plain arguments, and returns `blocks` to draw.
"""
