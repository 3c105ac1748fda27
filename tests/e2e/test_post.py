"""`paraview_post` without the plugin, as the build installs it. The checks themselves are in the modules below."""

import functools
import json
import os
import re
import subprocess

import pytest
from harness import BUILD, PATIENCE, SOURCE, environment

FOLDER = SOURCE / "tests/e2e"
MODULES = [
    "analytic",
    "checks_of_tables",
    "checks_of_files",
    "checks_of_questions",
    "checks_of_error_bars",
    "checks_of_literals",
    "checks_of_runs",
    "checks_with_solvers",
]
CHECKS = [
    pytest.param(module, check, marks=[pytest.mark.core] * (module != "checks_with_solvers"))
    for module in MODULES
    for check in re.findall(r"^def check_(\w+)", (FOLDER / f"{module}.py").read_text(), re.M)
]


@pytest.fixture(scope="module")
def outcomes_of(desktop, tmp_path_factory):
    @functools.cache
    def run(module):
        folder = tmp_path_factory.mktemp("post")
        variables = environment(folder / "home", PYTHONPATH=f"{BUILD}/lib/paraview-mcp/python:{FOLDER}")
        variables["HOME_WITH_SOLVERS"] = os.environ["HOME"]
        command = ["pvpython", "--dr", "--no-mpi", FOLDER / "run_checks.py", module, folder / "outcomes.json"]
        subprocess.run(command, env=variables, check=True, timeout=20 * PATIENCE)
        return json.loads((folder / "outcomes.json").read_text())

    return run


@pytest.mark.parametrize("module, check", CHECKS)
def test_in_plain_pvpython(outcomes_of, module, check):
    assert not outcomes_of(module)[f"check_{check}"], outcomes_of(module)[f"check_{check}"]
