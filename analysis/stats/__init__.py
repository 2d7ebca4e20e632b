"""Statistics as pure functions on arrays.

What cannot be computed is None, with a `note` that says what is missing. No result depends on the
order of the scores or on the players' names, down to the last bit. The distributions come from
`scipy.special`, which imports in a fraction of the time that `scipy.stats` takes. A plain
`import scipy` loads it at the first use, which spares the server, whose worker does the sums.
"""
