"""Starts the web server, for `yoked serve` and `yoked demo`."""

import os
import re
import socket
from pathlib import Path
from typing import Annotated

import typer

from analysis.worker import servers_worker
from experiment.aliases import PREFIX
from experiment.errors import Refusal
from experiment.lab.access import assistant_password
from experiment.store.database import Store
from experiment.store.studies import last_served, shown_in_demo
from experiment.study.task_types import allow_children
from yoked.cli.options import open_study

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8501
MAX_SOCKET_MESSAGE_BYTES = 4 * 1024 * 1024

HostOption = Annotated[str, typer.Option(help="Where to listen. 0.0.0.0 opens it to the network.")]
PortOption = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


def run_server(
    db: Path, study: str | None, host: str, port: int, base_path: str = "", *, demo: bool = False
) -> None:
    """In a `demo`, visitors play as pilots and the results open on another study."""
    import uvicorn

    if not re.fullmatch(r"[\w./-]*", base_path, re.ASCII):
        raise Refusal(f"--base-path {base_path!r} may hold only letters, digits and / . _ -")
    _check_free(host, port)
    # Opened here first, so that a bad file gets a refusal and not the server's traceback.
    with Store(db) as store, store.reading() as connection:
        choice = study or last_served(connection)
    with open_study(db, choice, write=True) as (store, chosen):
        store.check()
        assistant_password(db)
        os.environ.update(
            YOKED_DB=str(db),
            YOKED_STUDY=chosen.label if choice else "",
            YOKED_DEMO="1" if demo else "",
            STREAMLIT_SERVER_ADDRESS=host,
            STREAMLIT_SERVER_PORT=str(port),
            STREAMLIT_SERVER_BASE_URL_PATH=base_path.strip("/"),
        )
        with store.reading() as connection:
            shown = shown_in_demo(connection) if demo else chosen
            played = connection.table("sessions").count_where("study = ? and not pilot", [shown.id])
    if played:
        allow_children()
        servers_worker().begin("analysis.dashboard.overview:prepare", store.path, shown.id)
    # Not `App.run`, which ignores the configuration beside app.py and delays each reply by 40 ms.
    uvicorn.run(
        f"{PREFIX}app:app",
        host=host,
        port=port,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=120,  # A participant who is thinking keeps their connection.
        timeout_graceful_shutdown=5,
        ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
    )


def _check_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise Refusal(
            f"Cannot listen on {host}:{port}: {cause}. Choose another with --host or --port."
        ) from error
