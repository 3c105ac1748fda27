"""Runs in a plain pvpython: asking for a part, a time, an axis, a sum or a region, against analytic answers."""

import pathlib
import shutil

import numpy
import paraview_post as post
from analytic import Body, bodies, close
from numpy.testing import assert_allclose, assert_raises_regex
from paraview import simple
from paraview_post import caveats, quantities
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import VTK_BEZIER_CURVE

FIXTURES = pathlib.Path(__file__).parents[1] / "fixtures"
UNEVEN = FIXTURES / "solver-files/uneven/run.pvd"


def state():
    return simple.servermanager.ProxyManager().SaveXMLState("state.pvsm"), pathlib.Path("state.pvsm").read_text()


def check_first_data_with_times_opens_at_its_last():
    assert post.measure(post.open(FIXTURES / "runs/lasttime"), "p")["time"] == 129


def check_later_data_leaves_the_time():
    post.open(UNEVEN)
    time = simple.GetTimeKeeper().Time
    post.open(FIXTURES / "runs/lasttime")
    assert simple.GetTimeKeeper().Time == time


def check_part_that_is_not_loaded_is_that_of_a_reader_which_loads_it():
    case = post.open(FIXTURES / "runs/lasttime")
    for part, time in (("cylinder", 9), (["inlet", "outlet"], 129), ("cylinder", 129)):
        found = post.values(case, "p", part=part, time=time, association="cells")
        regions = [f"patch/{name}" for name in ([part] if isinstance(part, str) else part)]
        own = post.open(FIXTURES / "runs/lasttime", properties={"MeshRegions": regions})
        assert numpy.array_equal(found, post.values(own, "p", time=time, association="cells")) and len(found) > 4


def check_part_and_time_change_nothing_in_the_scene():
    case = post.open(FIXTURES / "runs/lasttime")
    doubled = simple.Calculator(case, AttributeType="Cell Data", Function="2 * p", ResultArrayName="q")
    whole, before = post.measure(doubled, "q"), state()
    close(
        post.measure(doubled, "q", part="inlet", time=9)["mean"],
        2 * post.measure(case, "p", part="inlet", time=9, association="cells")["mean"],
    )
    post.measure(doubled, "q", time="first")
    assert state() == before and doubled.CellData["q"].GetRange()[1] == numpy.float64(post.values(doubled, "q").max())
    assert post.measure(doubled, "q") == whole


def check_part_follows_a_reload():
    case = shutil.copytree(FIXTURES / "runs/lasttime", pathlib.Path("case"))
    reader = post.open(case)
    early, late = (post.measure(reader, "p", part="inlet", time=time)["mean"] for time in (9, 129))
    shutil.copy(case / "9/p", case / "129/p")
    simple.ReloadFiles(reader)
    assert post.measure(reader, "p", part="inlet")["mean"] == early != late


def check_block_is_a_part():
    blocks = post.open(FIXTURES / "solver-files/halo_cells/step.vtm")
    assert [post.measure(blocks, "pressure", part=name)["volume"] for name in ("rank_0", ["rank_0", "rank_1"])] == [
        4,
        8,
    ]


def check_unknown_part_gets_the_choices():
    case = post.open(FIXTURES / "runs/lasttime")
    assert_raises_regex(ValueError, "Did you mean 'cylinder'", post.measure, case, "p", part="cylindre")


def check_time_that_is_no_step_is_refused():
    assert_raises_regex(ValueError, "nearest are 9, 129", post.measure, post.open(FIXTURES / "runs/lasttime"), time=100)


def check_between_is_the_window_of_the_mean():
    series = post.open(UNEVEN)
    times, means = list(series.TimestepValues), post.values(series, "T", time="all").mean(axis=1)
    found = post.measure(series, "T", between=[times[1], times[3]])
    assert [step["time"] for step in found["over_time"]] == times[1:4]
    close(found["time_mean"]["mean"], (numpy.diff(times[1:4]) @ (means[1:3] + means[2:4])) / 2 / (times[3] - times[1]))


def check_association_chooses_between_namesakes():
    both = simple.PointDatatoCellData(simple.Wavelet(), PassPointData=1)
    on_points, on_cells = (post.measure(both, "RTData", association=one)["max"] for one in ("points", "cells"))
    assert on_points == post.measure(both, "RTData")["max"] > on_cells


def check_same_reader_at_another_time_is_subtracted():
    series = post.open(UNEVEN)
    first, last = (post.measure(series, "T", time=time)["mean"] for time in ("first", "last"))
    start = simple.ForceTime(series, ForcedTime=series.TimestepValues[0])
    shifted = simple.TemporalShiftScale(series, PreShift=series.TimestepValues[-1] - series.TimestepValues[0])
    for other in (start, shifted):
        close(
            [post.measure(series, "T", minus=other)["mean"], post.measure(other, "T", minus=series)["mean"]],
            [last - first, first - last],
        )
        for pair, sign in (((series, other), 1), ((other, series), -1)):
            close(post.measure(post.difference(*pair, "T"), "T")["mean"], sign * (last - first))
    assert last != first


def check_descending_grid_is_subtracted():
    grid = post.open(FIXTURES / "solver-files/axis_descending.vtr")
    for found in (post.measure(grid, "U", minus=grid), post.measure(post.difference(grid, grid, "U"), "U")):
        assert (found["max"], found["hints"]) == (0, [])


def check_or_counts_each_place_once():
    for _, source in bodies(jitter=0, is_moved=False):
        close(post.measure(source, "f", where="x < 0.5 or y > 2.2")["volume"], 1.5 + 1.6 - 0.4)
        close(post.measure(source, "f", where="(x < 0.5 or rho > 3.7) and z < 0.4 or x < 0.1")["volume"], 0.96 + 0.18)


def check_sum_counts_nodes_that_blocks_share_once():
    for seed in range(3):
        body = Body(seed, is_moved=False)
        source = body.volume("hexahedra", jitter=0)
        # The plane x = 0 has 16 nodes, at which f is 1 + 2y - z.
        close(post.measure(source, "f", plane=[0, 0, 0, 1, 0, 0])["sum"], 16 * 3.5)
        assert "sum" not in post.measure(source, "f", plane=[0.1, 0, 0, 1, 0, 0])


def check_flat_data_sweeps_a_body_of_revolution():
    plane = simple.Plane(Origin=[0, 1, 0], Point1=[2, 1, 0], Point2=[0, 3, 0], XResolution=3, YResolution=5)
    radius = simple.Calculator(plane, Function="coordsY", ResultArrayName="r")
    found = post.measure(radius, "r", axis="x")
    assert_allclose([found["volume"], found["integral"]], [16 * numpy.pi, 4 * numpy.pi * 26 / 3], rtol=1e-6)
    assert_allclose(post.measure(radius, "r", axis="x", plane=[0.5, 0, 0, 1, 0, 0])["area"], 8 * numpy.pi, rtol=1e-6)


def check_force_on_a_revolved_wall_is_axial():
    """The wall is a ring of a rectangular section, and the force is minus its volume times the pressure's gradient."""
    ring = simple.Transform(Body(0, is_moved=False).outline())
    ring.Transform.Translate = [0, 1, 0]
    close(post.measure(ring, "f", force=True, axis="x")["force"], [-2 * numpy.pi * 15, 0, 0])


def check_wedge_stands_for_the_whole_pipe():
    wedge = post.open(FIXTURES / "solver-files/wedge")
    sector, whole = (post.measure(wedge, "U", part="outlet", axis=axis)["flux"] for axis in ("none", "x"))
    assert_allclose(whole, 72 * sector, rtol=1e-4)


def check_data_on_both_sides_of_the_axis_is_refused():
    assert_raises_regex(ValueError, "one side", post.measure, simple.Elevation(simple.Plane()), "Elevation", axis="x")


def check_rational_bezier_cells_are_refused():
    arc = Body(0, is_moved=False).source(
        VTK_BEZIER_CURVE, numpy.array([[1.0, 0, 0], [0, 1, 0], [1, 1, 0]]), numpy.array([[0, 1, 2]])
    )
    arc.GetClientSideObject().GetOutputDataObject(0).GetPointData().SetRationalWeights(
        numpy_to_vtk(numpy.array([1, 1, 0.7]), deep=True)
    )
    assert_raises_regex(ValueError, "rational", post.measure, arc, "f")


def check_caveats_are_data_and_hints_are_their_texts():
    found = post.measure(post.open(FIXTURES / "solver-files/extra_nodes.vtk"), "f")
    assert found["caveats"] == [{"code": "mended_cells", "severity": caveats.NOTE, "text": found["hints"][0]}]


def check_each_field_of_an_answer_is_in_the_table():
    wall = Body(1).wall()
    questions = {"force": True, "shear": "U"}, {"line": [0, 0, 0, 1, 1, 1], "crossing": 1}, {"point": [0, 0, 0]}, {}
    fields = {key for question in questions for key in post.measure(wall, "f", **question)}
    assert fields <= {one.name for one in quantities.QUANTITIES} and len(fields) > 25
