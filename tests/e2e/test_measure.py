"""Statistics and measurements, held against NumPy and against fields whose integrals are known."""

import json

import numpy
import pytest
from harness import SOURCE, ParaView, WireError, pvserver, until

# On the cube from -10 to 10: f = 3 + x + 2z, V = (x, 0, 5 + z), whose divergence is 2, and rho = 2.
FIELDS = """w = Wavelet()
f = Calculator(w, ResultArrayName='f', Function='3 + coordsX + 2*coordsZ')
r = Calculator(f, ResultArrayName='rho', Function='2')
image = Calculator(r, ResultArrayName='V', Function='coordsX*iHat + (5 + coordsZ)*kHat', registrationName='image')
mesh = Tetrahedralize(image, registrationName='mesh')
blocks = GroupDatasets(Input=[Clip(image, ClipType='Plane', Invert=side) for side in (0, 1)], registrationName='blocks')
cells = PointDatatoCellData(image, registrationName='cells')
skewed = Calculator(w, ResultArrayName='k', Function='exp((RTData - 277) / 8)', registrationName='skewed')
"""
SOURCES = ["image", "mesh", "blocks", "cells"]


@pytest.fixture(scope="module")
def server(desktop, tmp_path_factory):
    home = tmp_path_factory.mktemp("server") / "home"
    with pvserver(home) as (port, _), ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        wire.run(f"Connect('127.0.0.1', {port})")
        wire.run(FIELDS + "ghosted = (globals().get('GhostCells') or GhostCellsGenerator)(mesh, BuildIfRequired=0)")
        yield wire


@pytest.fixture(params=["built in", "on a server"])
def fields(request):
    """A server has two ranks, where ParaView has MPI."""
    if request.param == "on a server":
        return request.getfixturevalue("server")
    wire = request.getfixturevalue("wire")
    wire.run(FIELDS)
    return wire


@pytest.fixture
def wavelet(wire):
    code = "import json; a = servermanager.Fetch(Wavelet()).GetPointData().GetScalars(); Delete()"
    return numpy.array(json.loads(wire.run(code + "\nprint([a.GetValue(i) for i in range(9261)])")["stdout"]))


@pytest.mark.core
def test_statistics_agree_with_numpy(wavelet, fields):
    for source in ("image", "mesh"):
        found = fields.call("array_statistics", source=source, array="RTData", bins=7)
        assert (found["count"], found["missing"], found["weighted_by"]) == (9261, 0, "volume")
        assert found["bin_counts"] == numpy.histogram(wavelet, 7)[0].tolist()
        assert found["mean"] == pytest.approx(wavelet.mean(), rel=1e-6)
        assert found["max_at"] == [part - 10 for part in numpy.unravel_index(wavelet.argmax(), (21, 21, 21))[::-1]]


def test_percentiles_of_skewed_data_are_right_in_rank(wavelet, fields):
    values = numpy.exp((wavelet - 277) / 8)
    for percent, value in fields.call("array_statistics", source="skewed", array="k")["percentiles"].items():
        assert (values <= value).mean() == pytest.approx(int(percent) / 100, abs=0.001)


@pytest.mark.parametrize(
    "values",
    [
        "random.normal(size=400_000).astype('f4')",
        "5e6 + random.random(999)",
        "numpy.exp(random.normal(0, 60, 999))",
        "random.integers(-3, 4, 999).astype('i2')",
        "numpy.append(random.random(999), [-1e30, 1e300])",
        "numpy.array([0.0, -0.0, 1.0])",
    ],
)
def test_distribution_is_numpys_own(wire, values):
    code = f"""import json, numpy; from vtkmodules.vtkCommonDataModel import vtkTable
from vtkmodules.util.numpy_support import numpy_to_vtk
random = numpy.random.default_rng(1); values = {values}; column = numpy_to_vtk(values); column.SetName('v')
table = vtkTable(); table.AddColumn(column); TrivialProducer().GetClientSideObject().SetOutput(table)
exact = values.astype(float)
print(json.dumps([numpy.histogram(exact, 9)[0].tolist(), numpy.percentile(exact, [1, 50, 95]).tolist()]))"""
    counts, percentiles = json.loads(wire.run(code)["stdout"])
    found = wire.call("array_statistics", array="v", bins=9)
    assert found["bin_counts"] == counts
    assert [found["percentiles"][key] for key in ("01", "50", "95")] == pytest.approx(percentiles, rel=1e-6, abs=0)


@pytest.mark.core
def test_ghosts_do_not_count_twice(server):
    name = next(name for name in server.sources() if "Ghost" in name)
    assert server.call("array_statistics", source=name, array="f")["count"] == 9261
    assert server.call("measure", source=name, array="f")["volume"] == pytest.approx(8000)


@pytest.mark.core
def test_whole_has_its_known_integral_and_flux(fields):
    for source in SOURCES:
        found = fields.call("measure", source=source, array=["f", "V"])
        assert found["volume"] == pytest.approx(8000) and found["arrays"]["f"]["integral"] == pytest.approx(24000)
        assert found["arrays"]["V"]["mean"] == pytest.approx([0, 0, 5], abs=1e-6)
    assert fields.call("measure", source="mesh", array="V")["flux"] == pytest.approx(16000)


@pytest.mark.parametrize("z", [5, 2.5, 0, -10, 10])
@pytest.mark.core("2.5")
def test_plane_has_its_known_mean_and_mass_flow(fields, z):
    for source in SOURCES[:3]:
        found = fields.call("measure", source=source, plane={"origin": [0, 0, z], "normal": [0, 0, 3]}, weight="rho")
        assert found["area"] == pytest.approx(400) and found["arrays"]["f"]["mean"] == pytest.approx(3 + 2 * z)
        assert found["arrays"]["V"]["flux"] == pytest.approx(2 * 400 * (5 + z))


def test_value_at_a_point_is_interpolated_or_null(fields):
    for source in SOURCES[:3]:
        assert fields.call("measure", source=source, array="f", point=[1.5, 2, 7.25])["value"] == pytest.approx(19)
        assert fields.call("measure", source=source, array="f", point=[11, 0, 0])["value"] is None


@pytest.mark.core
def test_line_has_values_inside_and_nulls_outside(fields):
    found = fields.call("measure", source="mesh", array="f", line=[[0, 0, -20], [0, 0, 20]], samples=5)
    assert found["values"] == [None, -17, 3, 23, None] and found["integral"] == pytest.approx(60)


@pytest.mark.core
def test_force_on_a_closed_surface_is_its_volume_times_the_gradient(fields):
    fields.run(
        "ball = Calculator(Sphere(Radius=2), ResultArrayName='p', Function='7 + 3*coordsY', registrationName='ball')"
    )
    volume = float(fields.value("post.measure(Calculator(ball, Function='coords / 3'), 'Result')['flux']"))
    found = fields.call("measure", source="ball", array="p", force=True)
    assert found["closed"] and found["force"] == pytest.approx([0, -3 * volume, 0], abs=1e-4) and 25 < volume < 33.5


@pytest.mark.core
def test_region_is_cut_exactly(fields):
    found = fields.call("measure", source="mesh", array="f", box=[-0.5, 3.25, -20, 0, 0, 9], where="V_Z < 7.5")
    assert [found[key] for key in ("volume", "min", "max")] == pytest.approx([3.75 * 10 * 2.5, 2.5, 11.25])


@pytest.mark.core
def test_difference_from_another_mesh_is_interpolated(fields):
    code = "Calculator(Sphere(Radius=9), ResultArrayName='f', Function='coordsX + 2*coordsZ', registrationName='other')"
    fields.run(code + "; post.difference(FindSource('other'), mesh, 'f')")
    for found in (fields.call("measure", array="f"), fields.call("measure", source="other", array="f", minus="image")):
        assert [found["min"], found["max"]] == pytest.approx([-3, -3], abs=1e-4)


@pytest.mark.core
def test_values_come_with_their_points_each_once(fields):
    code = "xyz = post.points(mesh); len(xyz), float(abs(post.values(mesh, 'f') - 3 - xyz @ [1, 0, 2]).max())"
    assert fields.value(code) == "(9261, 0.0)"


@pytest.mark.core
def test_mean_over_time_is_weighted_by_the_steps(fields):
    fields.run(f"uneven = PVDReader(FileName='{SOURCE}/tests/fixtures/solver-files/uneven/run.pvd')")
    assert fields.call("measure", array="T", over_time=True)["time_mean"]["mean"] == pytest.approx(5)
    assert float(fields.value("post.measure(post.time_mean(uneven, 'T'), 'T')['max']")) == pytest.approx(5)


@pytest.mark.core
def test_map_is_weighed_by_area_on_any_number_of_ranks(fields):
    code = (
        f"NetCDFReader(FileName=['{SOURCE}/tests/fixtures/solver-files/latlon.nc'], SphericalCoordinates=0, "
        "OutputType='Rectilinear')"
    )
    fields.run(f"post.corrections.as_map({code})")
    found = fields.call("array_statistics", array="tas")
    assert (found["count"], found["weighted_mean"]) == (36, pytest.approx(280.98076))


def test_python_gives_the_wires_answer(wire):
    wire.run(FIELDS)
    found = wire.call("measure", source="mesh", array="V", plane=[0, 0, 1, 0, 0, 1])
    printed = wire.run("import json; print(json.dumps(post.measure(mesh, 'V', plane=[0, 0, 1, 0, 0, 1])))")["stdout"]
    assert json.loads(printed) | {"entry_id": found["entry_id"]} == found


@pytest.mark.core
def test_pixel_of_a_screenshot_gives_the_source_and_value_there(wire):
    wire.run(FIELDS + "Show(mesh); v = GetActiveView(); v.CameraParallelProjection = 1; ResetCamera()")
    wire.run("v.CameraParallelScale = 20; SetActiveSource(w)")
    wire.call("capture_screenshot", width=800, height=400)
    found = wire.call("measure", array="f", pixel=[450, 180])
    assert found["source"] == "mesh" and found["point"] == pytest.approx([5, 2, 10], abs=0.2)
    assert found["value"] == pytest.approx(28, abs=0.2) and wire.call("measure", pixel=[400, 20])["value"] is None


TIMED = """t = PythonCalculator(TimeSource(), Expression='points[:, 0] + 9 * time_value * (1 - time_value)')
t.ArrayName = 'T'
Show(t); ResetCamera(); GetAnimationScene().UpdateAnimationUsingDataTimeSteps()"""


@pytest.mark.core
def test_range_over_time_says_when_it_peaks(wire):
    wire.run(TIMED)
    found = wire.call("array_statistics", array="T", over_time=True)
    assert found["range"] == pytest.approx([0, 1 + 20 / 9]) and found["max_time"] == pytest.approx(0.5, abs=0.06)


def test_measuring_leaves_scene_line_and_selection_alone(paraview, wire):
    wire.run(TIMED + "; SelectIDs([0, 0], 'CELL', Source=t)")
    before = paraview.by_hand("oracle.state() | oracle.data()")
    found = wire.call("measure", array="T", point=[0.5, 0.5, 0.5], over_time=True)
    wire.call("measure", pixel=[200, 260])
    assert found["over_time"][3] == {"time": pytest.approx(1 / 3), "value": pytest.approx(2.5)}
    assert paraview.by_hand("oracle.state() | oracle.data()") == before
    assert wire.call("undo")["title"].startswith("Undid step") and wire.sources() == []


def test_long_measurement_shows_progress_and_can_be_stopped(paraview, wire):
    wire.run("ProgrammableFilter(TimeSource(), CopyArrays=1, Script='import time; time.sleep(0.4)')")
    request, other = wire.send("measure", over_time=True), paraview.connect()
    until(lambda: "progress" in (other.call("status")["running"] or {}))
    other.call("cancel")
    with pytest.raises(WireError, match="CANCELLED"):
        wire.result(request)


@pytest.mark.parametrize(
    "params, cause",
    [
        ({"point": [1, 2]}, "'point' must be"),
        ({"point": [0, 0, 0], "line": [0] * 6}, "only one of"),
        ({"plane": [0] * 6}, "must not be zero"),
        ({"array": "rtdata"}, "Did you mean 'RTData'"),
        ({"over_time": True}, "no time steps"),
        ({"where": "RTData > x"}, "joined by 'and'"),
        ({"crossing": -1}, "needs a 'line'"),
        ({"array": "RTData", "component": "von_mises"}, "no component"),
    ],
)
def test_bad_request_names_its_fault(wire, params, cause):
    wire.run("Wavelet()")
    with pytest.raises(WireError, match="INVALID_PARAMS.*" + cause):
        wire.call("measure", **params)


@pytest.mark.core
def test_agent_is_told_what_the_analyst_points_at(paraview, wire):
    wire.run("w = Wavelet(); Show(w); ResetCamera()")
    paraview.by_hand("SelectIDs([0, 0, 0, 1], 'POINT', Source=FindSource('Wavelet1')); Render()")
    overview = wire.call("inspect_pipeline")
    [selection] = overview["selections"]
    assert (selection["source"], selection["kind"], selection["count"]) == ("Wavelet1", "points", 2)
    assert selection["bounds"] == [-10, -9, -10, -10, -10, -10] and len(selection["first_values"]["RTData"]) == 2
    assert '"count":2' in overview["notices"][0]


LATE = """t = TimeSource(XAmplitude=5); x = Calculator(t, ResultArrayName='x', Function='coordsX')
Threshold(x, Scalars=['POINTS', 'x'], LowerThreshold=2, UpperThreshold=1000)"""


def test_source_that_is_empty_for_now_is_measured_over_time(wire):
    wire.run(LATE)
    assert wire.call("array_statistics", array="x", over_time=True)["range"][0] >= 2
    means = [step["mean"] for step in wire.call("measure", array="x", over_time=True)["over_time"]]
    assert means[0] is None and means[2] > 2
    assert wire.value("GetActiveSource().GetDataInformation().GetNumberOfCells()") == "0"


def test_source_that_is_empty_for_now_is_said_to_be(wire):
    [hint] = wire.run(LATE + ".UpdatePipeline()")["hints"]
    assert "empty at the time 0" in hint and "UpperThreshold =" not in hint
    with pytest.raises(WireError, match="empty at the time 0"):
        wire.call("array_statistics", array="x")


@pytest.mark.core
def test_server_opens_corrects_and_loads_a_part(server, tmp_path):
    (table := tmp_path / "t.csv").write_text("a;b\n1;2,5\n3;4,5\n")
    files = SOURCE / "tests/fixtures"
    for path, question, expected in [
        (files / "runs/lasttime", {"array": "p", "part": "inlet", "time": 9}, {"area": 0.0041, "time": 9}),
        (files / "solver-files/halo_cells/step.vtm", {"array": "pressure", "part": "rank_0"}, {"volume": 4}),
        (files / "solver-files/dicom_uneven", {"array": "DICOMImage"}, {"volume": 117}),
        (files / "solver-files/valid_range.nc", {"array": "T"}, {"mean": 280}),
        (
            files / "solver-files/nodal_reactions/bar.vtu",
            {"array": "RF", "component": "z", "plane": [0, 0, 0, 1, 0, 0]},
            {"sum": 50},
        ),
    ]:
        assert not server.call("open_data", path=str(path), show=False)["error"]
        found = server.call("measure", **question)
        assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-5)
    assert server.call("open_data", path=str(table))["ok"]
    assert server.call("array_statistics", array="b")["range"] == [2.5, 4.5]
    table.write_text("a;b\n1;2,5\n3;14,5\n")
    assert "has changed" in server.call("array_statistics", array="b")["hints"][0]
