"""Builds the wheel, installs it in a new environment, and uses it from a lab's own folder."""

import json
import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

from tests.support.command import ROOT
from tests.support.server import Server, Visitor

SETTINGS = """
import yoked, app, streamlit
for key in ("server.address", "browser.gatherUsageStats", "client.toolbarMode",
            "client.showErrorDetails", "runner.postScriptGC"):
    print(streamlit.get_option(key))
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return done.stdout


def install(scratch):
    """The folder of the new environment's programs."""
    run(sys.executable, "-m", "build", "--wheel", "--outdir", scratch, cwd=ROOT)
    [wheel] = scratch.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        top = {name.split("/")[0] for name in archive.namelist() if ".dist-info/" not in name}
    assert top == {"yoked"}, top
    venv.create(scratch / "venv")
    programs = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", programs / "python", "install", "--quiet"]
    run(*pip, "--constraint", ROOT / "requirements.txt", wheel, cwd=scratch)
    return programs


def use(programs, lab):
    for own in ("analysis", "data", "pages"):
        (lab / own).mkdir(parents=True)
        (lab / own / "__init__.py").write_text("raise SystemExit('from the lab')", "utf-8")
    settings = run(programs / "python", "-c", SETTINGS, cwd=lab).split()
    assert settings == ["127.0.0.1", "False", "minimal", "none", "False"], settings

    yoked = programs / "yoked"
    run(yoked, "run", "--baseline", "oracle", "--study", "taster", cwd=lab)
    with Server(lab, command=[str(yoked), "serve"], PYTHONPATH="") as server:
        assert server.request("GET", "stage/screens/sorting.js")[0] == 200
        visitor = Visitor(server)
        visitor.post("start")
        assert visitor.play_until("end")["view"]["completion_code"]
        status, _, table = server.request("GET", "download/items.csv", headers=server.cookie())
        assert status == 200 and b'"P0001","human"' in table, table
    report = json.loads(run(yoked, "compare", "--json", cwd=lab))
    assert [group["name"] for group in report["measures"][0]["groups"]] == ["humans", "oracle"]
    run(yoked, "export", "pack", "--html-only", cwd=lab)
    assert (lab / "pack" / "data" / "level-trial_data.csv").exists()


if __name__ == "__main__":
    scratch = Path(sys.argv[1])
    use(install(scratch), scratch / "lab")
    print("The wheel works.")
