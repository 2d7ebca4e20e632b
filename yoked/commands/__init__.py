"""One module for each command or group of commands, each with a Typer `app`.

A command imports SciPy, Plotly, Streamlit and the model client inside its function, so that
`yoked --help` and the other commands start quickly.
"""
