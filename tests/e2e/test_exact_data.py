"""A restore gives the same data, or names the source that does not and why."""

import shutil
import sqlite3

import pytest
from harness import SOURCE, ParaView, image, pvserver, until

FIELD = "w = Wavelet(WholeExtent=[-5, 5] * 3); w.UpdatePipeline(); "
RANDOM = {
    "points": "Show(PointSource(NumberOfPoints=50, Radius=1))",
    "vectors": FIELD + "Show(RandomVectors(w))",
    "attributes": FIELD + "Show(RandomAttributes(w, GeneratePointScalars=1))",
    "mask": FIELD + "Show(MaskPoints(w, RandomSampling=1, MaximumNumberofPoints=40))",
    "stream seeds": FIELD
    + "g = Gradient(w); g.UpdatePipeline(); "
    + "s = StreamTracer(g, SeedType='Point Cloud', Vectors=['POINTS', 'Gradient']); "
    + "s.SeedType.Radius = 3; Show(s)",
}
COLLECTION = """<VTKFile type="Collection" version="0.1"><Collection>
<DataSet timestep="0" file="ball.vtp"/><DataSet timestep="1" file="later.vtp"/></Collection></VTKFile>"""


def save_ball(wire, file, radius=1):
    wire.run(f"ball = Sphere(Radius={radius}); SaveData({str(file)!r}, ball); Delete(ball)")


def radius_read(wire):
    return round(wire.call("inspect_pipeline")["sources"][0]["outputs"][0]["bounds"][5])


def losses(result):
    assert not result["exact"]
    return " ".join(result["not_restored"])


@pytest.mark.parametrize("kind", RANDOM)
def test_random_source_comes_back_the_same(paraview, wire, kind):
    step = wire.run(RANDOM[kind])
    expected = paraview.by_hand("oracle.data()")
    wire.run("ResetSession()")
    assert wire.restore(step, "after")["exact"]
    assert paraview.by_hand("oracle.data()") == expected


@pytest.mark.core
def test_two_random_sources_differ(paraview, wire):
    wire.run(RANDOM["points"] + "; " + RANDOM["points"])
    first, second = paraview.by_hand("oracle.data()").values()
    assert first != second


def test_random_source_on_a_server_is_named_if_it_runs_again(paraview, wire):
    with pvserver(paraview.home) as (port, _):
        wire.run(f"Connect('127.0.0.1', {port})")
        wire.run("p = PointSource(NumberOfPoints=50, Radius=1); d = Show(p)")
        assert wire.restore(wire.run("d.Opacity = 0.5"))["exact"]
        assert "PointSource1: it draws random numbers on the server" in losses(wire.restore(wire.run("p.Radius = 2")))
        wire.run("Disconnect()")


def test_script_that_draws_random_numbers_is_named_if_it_runs_again(wire):
    wire.run(FIELD + "d = Show(PythonCalculator(w, Expression='RTData * numpy.random.rand()'))")
    assert wire.restore(wire.run("d.Opacity = 0.5"))["exact"]
    assert "PythonCalculator1: its Python code uses `rand" in losses(wire.restore(wire.run("w.Maximum = 9")))


def test_new_data_in_a_producer_is_named(wire):
    wire.run("from vtkmodules.vtkCommonDataModel import vtkPolyData; t = TrivialProducer()")
    assert "TrivialProducer1" in losses(wire.restore(wire.run("t.GetClientSideObject().SetOutput(vtkPolyData())")))


@pytest.mark.core
def test_changed_file_is_named(wire, tmp_path):
    file = tmp_path / "table.csv"
    file.write_text("a\n1\n")
    step = wire.run(f"r = CSVReader(FileName=[{str(file)!r}]); r.UpdatePipeline()")
    wire.run("Delete(r)")
    file.write_text("a\n2\n")  # Of the same size, and within the same second.
    assert f"CSVReader1: {file} has changed" in losses(wire.restore(step, "after"))


def test_file_that_was_only_touched_is_exact(wire, tmp_path):
    save_ball(wire, tmp_path / "ball.vtp")
    wire.run(f"r = OpenDataFile({str(tmp_path / 'ball.vtp')!r}); Show(r)")
    (tmp_path / "ball.vtp").touch()
    assert wire.restore(wire.run("Delete(r)"))["exact"]


@pytest.mark.parametrize("fate", ["has changed in its piece", "has lost its piece"])
@pytest.mark.parametrize("name", ["all.pvd", "all.vtm"])
def test_piece_that_is_not_as_it_was_is_named(wire, tmp_path, name, fate):
    if name == "all.pvd":
        (tmp_path / name).write_text(COLLECTION)
        save_ball(wire, tmp_path / "ball.vtp")
        shutil.copy(tmp_path / "ball.vtp", tmp_path / "later.vtp")
    else:
        wire.run(f"s = Sphere(); g = GroupDatasets(Input=[s]); SaveData({str(tmp_path / name)!r}, g)")
        wire.run("Delete(g); Delete(s)")
    piece = max(tmp_path.rglob("*.vtp"))
    wire.run(f"r = OpenDataFile({str(tmp_path / name)!r}); Show(r)")
    deletion = wire.run("Delete(r)")
    piece.write_bytes(piece.read_bytes() + b"\n") if "changed" in fate else piece.unlink()
    assert f"{fate} {piece.relative_to(tmp_path)}" in losses(wire.restore(deletion))


def test_reader_reads_again_when_its_file_is_put_back(wire, tmp_path):
    file = str(tmp_path / "ball.vtp")
    save_ball(wire, file)
    wire.run(f"r = OpenDataFile({file!r}); Show(r)")
    step = wire.run(f"s = Sphere(Radius=5); SaveData({file!r}, s); Delete(s); ReloadFiles(r); Render()")
    assert radius_read(wire) == 5
    assert wire.restore(step, files=True)["exact"] and radius_read(wire) == 1
    assert wire.call("undo")["exact"] and radius_read(wire) == 5


def test_relative_path_means_the_same_file_after_chdir(paraview, wire, tmp_path):
    for radius in (1, 5):
        (tmp_path / str(radius)).mkdir()
        save_ball(wire, tmp_path / str(radius) / "ball.vtp", radius)
    try:
        wire.run(f"import os; os.chdir({str(tmp_path / '1')!r})")
        wire.run("r = OpenDataFile('ball.vtp'); Show(r); os.chdir('../5')")
        for edit in ("r.PointArrayStatus = []", "Delete(r)"):
            assert wire.restore(wire.run(edit))["exact"] and radius_read(wire) == 1
    finally:
        wire.run(f"os.chdir({str(paraview.home.parent)!r})")


def test_plugin_and_custom_filter_are_offered_in_a_new_paraview(home, tmp_path):
    plugin = tmp_path / "marbles.xml"
    plugin.write_text(
        """<ServerManagerConfiguration><ProxyGroup name="sources"><SourceProxy name="Marble" class="vtkSphereSource"/>
</ProxyGroup></ServerManagerConfiguration>"""
    )
    (tmp_path / "crumble.cpd").write_text(
        """<CustomFilterDefinitions><CustomProxyDefinition name="Crumble" group="filters">
<CompoundSourceProxy id="9" servers="1">
<Proxy group="filters" type="ShrinkFilter" id="8" servers="1" compound_name="inner"/>
<ExposedProperties><Property name="Input" proxy_name="inner" exposed_name="Input"/></ExposedProperties>
<OutputPort name="Output" proxy="inner" port_index="0"/></CompoundSourceProxy>
</CustomProxyDefinition></CustomFilterDefinitions>"""
    )
    with ParaView(home, "--headless") as first:
        step = first.connect().run(
            f"LoadPlugin({str(plugin)!r}, ns=globals()); LoadCustomFilters('crumble.cpd', ns=globals()); "
            "Crumble(Input=Marble(), registrationName='Crumbs')"
        )
    with ParaView(home) as second:
        wire = second.connect()
        refusal = wire.call("restore_snapshot", entry_id=step["entry_id"], when="after")
        assert not refusal["ok"] and refusal["missing_plugins"] == [{"name": "marbles", "path": str(plugin)}]
        assert "Marble1: ParaView" in losses(wire.restore(step, "after", accept_inexact=True))
        second.click_step(step)
        second.step_menu("Restore…")
        second.answer("After")
        until(lambda: "after" in second.get("@dialog"))
        second.answer("Restore")
        assert "needs plugins" in second.answer("Load and Restore")
        until(lambda: wire.sources() == ["Marble1", "Crumbs"])
        wire.run("c = FindSource('Crumbs'); c.UpdatePipeline()")
        assert wire.value("c.GetDataInformation().GetNumberOfCells()") == "96"


@pytest.mark.core
def test_recording_of_the_first_release_on_5_11_restores_here(home):
    home.mkdir()
    with sqlite3.connect(home / "history.db") as database:
        database.executescript((SOURCE / "tests/fixtures/paraview-5.11/history.sql").read_text())
    with ParaView(home) as paraview:
        wire = paraview.connect()
        everyday = wire.restore({"entry_id": 1}, "after")
        assert wire.value("list(FindSource('Contour1').Isosurfaces)") == "[120.0, 200.0]"
        assert wire.value("FindSource('Clip1').ClipType.Normal[1]") == "1.0"
        assert len(set(image(wire.call("capture_screenshot", width=200, height=150)).getdata())) > 100
        assert everyday["exact"], everyday["not_restored"]
        dated = wire.restore({"entry_id": 2}, "after")
        assert "Shrink1" in wire.sources()
        assert dated["exact"] if paraview.version < "5.12" else "has no ProbeLineLegacy" in losses(dated)
