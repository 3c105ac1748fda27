"""A study knows its cases' inputs, and gives their error bars. The runs are OpenFOAM's."""

import csv

import pytest
import solver_cases
from harness import SOURCE

SWEEP = SOURCE / "tests/fixtures/runs/sweep"


@pytest.mark.core
def test_sweep_has_its_inputs_in_order_and_names_the_stopped_run_and_the_wrong_viscosity(wire, tmp_path):
    wire.run(
        f"drag = post.measure(post.open('{SWEEP}/U0.2'), 'p', part='upper', force=True, shear=True)['force'][0]\n"
        "post.result('drag', drag, 'N', uncertainty=drag / 50)",
        fresh=True,
    )
    reply = wire.call("run_cases", cases=f"{SWEEP}/*", output=str(tmp_path))
    with open(reply["table"], encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["case", "inlet.U", "nu", "drag [N]", "drag_uncertainty [N]", "status", "note"]
    assert [float(row["inlet.U"]) for row in rows] == [0.1, 0.15, 0.2, 0.3, 0.4]
    assert [row["status"] for row in rows] == ["ok", "unchecked", "ok", "unchecked", "ok"]
    assert "its nu is" in rows[1]["note"] and "not converged" in rows[3]["note"]
    assert [image["path"] for image in reply["images"]] == [f"{tmp_path}/sheets/trends.png"] and not reply[
        "convergence"
    ]


def test_error_bar_of_a_mesh_study_contains_the_known_answer(wire, tmp_path):
    """Between two plates, the pressure falls by 12 nu U / h² for each metre once the flow has developed."""
    for name, across in (("coarse", 6), ("medium", 12), ("fine", 24)):
        solver_cases.channel(tmp_path / "runs" / name, speed=0.1, viscosity=0.01, cells=(2 * across, across, 1))
    wire.run(
        f"case = post.open('{tmp_path}/runs/medium')\n"
        "high, low = (post.measure(case, 'p', point=[x, 0.05, 0.05])['value'] for x in (0.5, 0.75))\n"
        "post.result('gradient', (high - low) / 0.25)",
        fresh=True,
    )
    reply = wire.call("run_cases", cases=f"{tmp_path}/runs/*", output=str(tmp_path / "study"))
    found, finest = reply["convergence"]["gradient"], reply["cases"][-1]
    assert (finest["case"], finest["inputs"], found["verdict"]) == ("fine", {"cells": 1152}, "converging")
    assert abs(finest["results"]["gradient"] - 1.2) < found["uncertainty"] < 0.01 and abs(found["order"] - 2) < 0.15


def test_uncertainty_is_shown_with_its_result(mcp, wire):
    assert "Cd = 5.57 ± 0.03" in mcp.text("execute_paraview_code", code="post.result('Cd', 5.5712, uncertainty=0.031)")
    assert wire.call("get_results")["results"][0]["uncertainty"] == 0.031


def test_agent_gets_one_table_and_a_verdict_over_time(mcp, wire):
    wire.call("open_data", path=str(SOURCE / "tests/fixtures/solver-files/uneven/run.pvd"))
    text = mcp.text("measure", array="T", over_time=True)
    assert '"verdict":"too_short"' in text and "\ntime | integral | max | mean" in text and '"over_time"' not in text
