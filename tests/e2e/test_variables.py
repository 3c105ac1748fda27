"""Variables follow the scene."""

import pytest


@pytest.mark.core
def test_undo_gives_a_variable_its_earlier_binding(wire):
    wire.run("ball = Sphere(); n = 1")
    wire.run("ball = Cone(); n = 2; extra = 3")
    result = wire.call("undo")
    assert (result["rebound_variables"], result["dropped_variables"]) == (["ball", "n"], ["extra"])
    assert wire.value("type(ball).__name__, n") == "('Sphere', 1)"


def test_redo_brings_variables_back(wire):
    wire.run("cone = Cone(); n = 2")
    wire.call("undo")
    wire.call("redo")
    assert wire.value("cone.Radius = n; FindSource('Cone1').Radius") == "2.0"


def test_imports_stay(wire):
    wire.run("import json as j; from math import pi; from os.path import *; Sphere()")
    wire.call("undo")
    assert wire.value("j.dumps(round(pi)), basename('a/b')") == "('3', 'b')"


@pytest.mark.parametrize("loss", ["Delete(ball)", "ResetSession()"])
def test_variable_works_on_the_proxy_that_was_made_again(wire, loss):
    wire.run("ball = Sphere(); held = [Show(ball)]")
    wire.run(loss)
    wire.call("undo")
    assert [change["text"] for change in wire.run("ball.Radius = 5; held[0].Opacity = 0.5")["changes"]] == [
        "Sphere1.Radius 0.5 → 5",
        "Sphere1 display.Opacity 1 → 0.5",
    ]


@pytest.mark.core
def test_camera_variable_follows_its_view(wire):
    wire.run("camera = GetActiveCamera()")
    wire.run("ResetSession()")
    wire.call("undo")
    assert wire.run("camera.Azimuth(30)")["changes"][0]["kind"] == "camera"


def test_rollback_revives_what_the_step_deleted(wire):
    wire.run("ball = Sphere()")
    wire.attempt("Delete(ball); del ball; 1 / 0", on_error="rollback")
    assert wire.value("ball.Radius = 5; FindSource('Sphere1').Radius") == "5.0"


def test_reference_to_an_undone_proxy_raises(wire):
    wire.run("held = []")
    wire.run("held.append(Cone())")
    wire.call("undo")
    for use in ("Show(held[0])", "Clip(Input=held[0])", "held[0].Radius = 1"):
        assert "was deleted, undone or reset" in wire.attempt(use, on_error="rollback")["error"]


def test_rollback_puts_back_a_change_inside_an_object(wire):
    wire.run("found = []")
    assert wire.attempt("found.append(1); 1 / 0", on_error="rollback")["exact"] and wire.value("found") == "[]"


@pytest.mark.parametrize("name", ["view", "layout", "camera", "color", "session"])
@pytest.mark.core
def test_no_module_poses_as_a_variable(wire, name):
    assert "NameError" in wire.attempt(f"{name}.ViewSize = [9, 9]")["error"]
