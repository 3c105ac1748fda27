"""`paraview_post` without the plugin, as the build installs it. The checks themselves are in analytic.py."""

import json
import re
import subprocess

import pytest
from harness import BUILD, PATIENCE, SOURCE, environment

SCRIPT = SOURCE / "tests/e2e/analytic.py"


@pytest.fixture(scope="module")
def outcomes(desktop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("post")
    variables = environment(folder / "home", PYTHONPATH=f"{BUILD}/lib/paraview-mcp/python:{SCRIPT.parent}")
    command = ["pvpython", "--dr", "--no-mpi", SCRIPT, "outcomes.json"]
    subprocess.run(command, cwd=folder, env=variables, check=True, timeout=2 * PATIENCE)
    return json.loads((folder / "outcomes.json").read_text())


@pytest.mark.core
@pytest.mark.parametrize("check", re.findall(r"^def check_(\w+)", SCRIPT.read_text(), re.M))
def test_in_plain_pvpython(outcomes, check):
    assert not outcomes[f"check_{check}"], outcomes[f"check_{check}"]
