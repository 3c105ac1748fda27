"""Scripts, bundles and recipes, as a colleague gets them."""

import json
import os
import sqlite3
import subprocess

import pytest
from harness import LIST, PANEL, PATIENCE, SOURCE, ParaView, WireError, cli, environment, until
from test_exact import SCENES

CLIP = """w = Wavelet(); w.UpdatePipeline(); k = Clip(w); d = Show(k); ColorBy(d, ('POINTS', 'RTData'))
d.SetScalarBarVisibility(GetActiveView(), True); ResetCamera()"""
VERIFIABLE = {"hidden sources", "volume", "rewiring"}
# Each takes three pvpythons.
SCRIPTED_SCENES = list(SCENES) if os.environ.get("PVMCP_ALL_SCRIPTS") else ["layouts, tabs, charts and links"]


def run_in_pvpython(paraview, script):
    command = ["pvpython", "--dr", "--no-mpi", script]
    return subprocess.run(command, env=environment(paraview.home), timeout=PATIENCE).returncode


@pytest.mark.core
def test_script_is_short_plain_and_verified(paraview, wire, tmp_path):
    file = str(tmp_path / "data.vti")
    wire.run(f"SaveData({file!r}, Wavelet()); Delete()")
    wire.call("open_data", path=file)
    wire.run(CLIP.replace("Wavelet()", "reader") + "; Hide(reader)")
    wire.run(f"SaveScreenshot({str(tmp_path / 'first.png')!r}, ImageResolution=[200, 100])")
    wire.restore(wire.run("Show(Sphere())"))
    wire.run("d.LookupTable.ApplyPreset('Black-Body Radiation', True); k.ClipType.Normal = [0, 1, 1]")
    paraview.by_hand("GetActiveCamera().Azimuth(35); Render()")
    (tmp_path / "first.png").unlink()
    result = wire.call("export", format="script", path=str(tmp_path / "scene.py"))
    script = (tmp_path / "scene.py").read_text()
    assert result["verified"], (result["remarks"], script)
    assert len(script.splitlines()) < 40 and script.splitlines()[2].endswith(repr(file)) and "Sphere" not in script
    assert script.index("ImageResolution=[200, 100]") < script.index("ApplyPreset('Black-Body Radiation'")
    assert not (tmp_path / "first.png").exists()


@pytest.mark.parametrize("name", SCRIPTED_SCENES)
def test_script_is_verified_or_names_why_not(wire, tmp_path, name):
    wire.run(SCENES[name][0])
    result = wire.call("export", format="script", path=str(tmp_path / "scene.py"))
    print(result["remarks"], (tmp_path / "scene.py").read_text())
    assert result["verified"] if name in VERIFIABLE else result["verified"] == (not result["remarks"])


def test_script_saves_all_the_frames_of_an_animation(paraview, wire, tmp_path):
    wire.run("Show(TimeSource()); GetAnimationScene().UpdateAnimationUsingDataTimeSteps(); Render()")
    wire.run(f"SaveAnimation({str(tmp_path / 'frame.png')!r}, ImageResolution=[64, 64])")
    frames = sorted(tmp_path.glob("frame.*"))
    assert export_script(wire, tmp_path)["remarks"] == []
    for frame in frames:
        frame.unlink()
    assert run_in_pvpython(paraview, tmp_path / "scene.py") == 0
    assert len(frames) == 10 and sorted(tmp_path.glob("frame.*")) == frames


def test_script_of_a_view_beside_a_chart_has_its_figure(wire, tmp_path):
    wire.run(
        """w = Wavelet(); Show(Slice(w)); layout = GetLayout(); layout.SplitHorizontal(0, 0.5)
chart = CreateView('XYChartView'); AssignViewToLayout(chart, layout, 2); Show(PlotOverLine(w), chart); Render()"""
    )
    wire.run(f"SaveScreenshot({str(tmp_path / 'both.png')!r}, layout, ImageResolution=[1000, 500])")
    result = wire.call("export", format="script", path=str(tmp_path / "scene.py"))
    assert result["remarks"] == [] and "ImageResolution=[1000, 500]" in (tmp_path / "scene.py").read_text()


def test_record_of_code_replays_past_a_reset(paraview, wire, tmp_path):
    wire.run("Show(Cone())")
    wire.run("ResetSession()")
    wire.run("d = Show(Sphere(), GetActiveViewOrCreate('RenderView'))")
    paraview.by_hand("GetDisplayProperties(FindSource('Sphere1')).Opacity = 0.5")
    wire.call("export", format="py", path=str(tmp_path / "line.py"))
    with (tmp_path / "line.py").open("a") as script:
        script.write("assert (d.Opacity, len(GetSources()), len(GetViews())) == (0.5, 1, 1)")
    assert run_in_pvpython(paraview, tmp_path / "line.py") == 0


def test_panel_says_that_its_script_is_verified(paraview, wire, tmp_path):
    wire.run("Show(Sphere(Radius=2)); Render()")
    paraview.menu(PANEL + "/More", "Export", "Other Formats", "Short Script")
    paraview.answer("Save", str(tmp_path / "scene.py"))
    until(lambda: paraview.get("@dialog/OK", "visible"), PATIENCE)
    assert paraview.answer("OK").startswith("The script is verified.")
    assert "sphere1.Radius = 2" in (tmp_path / "scene.py").read_text()


def test_agents_export_is_stopped_from_the_window_and_leaves_no_file(paraview, wire, tmp_path):
    wire.run("Sphere()")
    request = wire.send("export", format="script", path=str(tmp_path / "scene.py"))
    other = paraview.connect()
    until(lambda: other.call("status")["running"])
    until(lambda: paraview.get("ParaViewMCPStop", "enabled"))
    paraview.use_pointer("ParaViewMCPStop")
    with pytest.raises(WireError, match="CANCELLED"):
        wire.result(request)
    assert wire.history()[-1]["status"] == "cancelled" and not list(tmp_path.iterdir())


def test_record_of_code_replays_around_undone_and_refused_steps(paraview, wire, tmp_path):
    wire.run("import math as m")
    wire.restore(wire.run("import statistics; Cone()"))
    wire.run("ball = Sphere(Radius=statistics.mean([2, 4]))")
    wire.attempt("Box(XLength=m.sqrt(4)); Interact()")
    wire.run("import os; os.system('true')")
    remarks = wire.call("export", format="py", path=str(tmp_path / "line.py"))["remarks"]
    script = (tmp_path / "line.py").read_text()
    assert len(remarks) == 3 and "ran true" in "".join(script.splitlines()[:6]) and "\nimport math as m\n" in script
    check = "assert (FindSource('Sphere1').Radius, FindSource('Box1').XLength, FindSource('Cone1')) == (3, 2, None)"
    (tmp_path / "line.py").write_text(script + check)
    assert run_in_pvpython(paraview, tmp_path / "line.py") == 0


def test_file_that_an_export_overwrites_can_be_put_back(wire, tmp_path):
    (file := tmp_path / "a.pvsm").write_text("mine")
    wire.run("Sphere()")
    assert wire.call("export", format="pvsm", path=str(file))["files"][0]["action"] == "overwritten"
    assert wire.call("undo", files=True)["ok"] and file.read_text() == "mine"


@pytest.fixture
def bundle(wire, tmp_path):
    (tmp_path / "t.dat").write_text("# x y\n1 2\n3 4\n")
    wire.run(f"SaveData({str(tmp_path / 'ball.vtp')!r}, Sphere()); Delete()")
    wire.call("open_data", path=str(tmp_path / "t.dat"))
    wire.call("open_data", path=str(tmp_path / "ball.vtp"))
    wire.restore(wire.run("Cone()"))
    wire.run(f"Show(ProgrammableFilter(reader, Script=\"open({str(tmp_path / 'ran')!r}, 'w').close()\"))")
    wire.call("export", format="bundle", path=str(tmp_path / "a.bundle"), data_megabytes=1)
    for name in ("t.dat", "ball.vtp", "ran"):
        (tmp_path / name).unlink()
    return tmp_path / "a.bundle"


def test_bundle_restores_elsewhere_once_its_code_is_agreed_to(bundle, home):
    assert "6 steps, of which 6 are new" in cli(home, "import", bundle).stdout
    with ParaView(home, "--headless") as other:
        wire = other.connect()
        imported = wire.call("import", path=str(bundle))
        assert imported["new_steps"] == 0 and imported["missing_files"] == []
        refusal = wire.call("restore_snapshot", entry_id=imported["head"], when="after")
        assert "open(" in refusal["code"][0] and not (bundle.parent / "ran").exists()
        wire.restore({"entry_id": imported["head"]}, "after", run_code=True)
        assert wire.call("array_statistics", source="t.dat", array="y")["range"] == [2, 4]
        assert wire.call("array_statistics", source="ball.vtp", array="Normals")["count"] == 50


@pytest.mark.core
@pytest.mark.parametrize("form", ["script", "smstate"])
def test_export_of_a_bundle_runs_its_code_only_once_that_is_agreed_to(bundle, home, form):
    cli(home, "import", bundle)
    refused = cli(home, "export", "--format", form, "--output", "-")
    assert refused.returncode == 1 and "open(" in refused.stderr and not (bundle.parent / "ran").exists()
    assert cli(home, "export", "--format", form, "--output", "-", "--run-code").returncode == 0


def test_refresh_of_a_bundle_runs_its_task_only_once_that_is_agreed_to(wire, home, tmp_path):
    (tmp_path / "n.txt").write_text("1")
    wire.run(f"post.result('n', int(open('{tmp_path}/n.txt').read()))", fresh=True)
    wire.call("export", format="bundle", path=str(tmp_path / "a.bundle"))
    cli(home, "import", tmp_path / "a.bundle")
    (tmp_path / "n.txt").write_text("22")
    command = ["export", "--format", "html", "--output", "-", "--refresh"]
    assert "post.result('n'" in cli(home, *command).stderr and "<b>22</b>" in cli(home, *command, "--run-code").stdout


def test_bundle_from_5_11_restores_here(wire, home, tmp_path):
    home.mkdir()
    with sqlite3.connect(home / "history.db") as database:
        database.executescript((SOURCE / "tests/fixtures/paraview-5.11/history.sql").read_text())
    assert cli(home, "export", "--format", "bundle", "--step", 1, "--output", tmp_path / "old.bundle").returncode == 0
    assert wire.restore({"entry_id": wire.call("import", path=str(tmp_path / "old.bundle"))["head"]}, "after")["exact"]
    assert wire.value("list(FindSource('Contour1').Isosurfaces)") == "[120.0, 200.0]"


def test_damaged_bundle_is_refused_and_adds_nothing(bundle, home):
    bundle.write_bytes(bundle.read_bytes()[:-20])
    result = cli(home, "import", bundle)
    assert result.returncode == 1 and "damaged" in result.stderr and cli(home, "history", "--recordings").stdout == ""


@pytest.mark.core
def test_figure_leads_to_the_step_that_made_it(paraview, wire, tmp_path):
    made = wire.run(f"Show(Sphere()); SaveScreenshot({str(tmp_path / 'a.png')!r})")
    wire.run("Cone()")
    (tmp_path / "a.png").rename(tmp_path / "renamed.png")
    found = cli(paraview.home, "history", "--json", "--file", tmp_path / "renamed.png").stdout
    assert json.loads(found.splitlines()[-1])["id"] == made["entry_id"]


def test_figure_that_is_dropped_on_the_panel_selects_its_step(paraview, wire, tmp_path):
    made = wire.run(f"Show(Cone(Resolution=9)); SaveScreenshot({str(tmp_path / 'a.png')!r})")
    wire.run("Sphere()")
    assert paraview.ui("drop", LIST + "/qt_scrollarea_viewport", file=str(tmp_path / "a.png"))
    until(lambda: [row["id"] for row in paraview.rows() if row["selected"]] == [made["entry_id"]])


@pytest.mark.parametrize("code, cause", [("print('Temp')", "change nothing"), ("arr = 'T'\narr", "overwritten")])
def test_recipe_with_a_parameter_that_cannot_work_is_refused(paraview, code, cause):
    parameters = [{"name": "arr", "kind": "array", "default": "Pres"}]
    with pytest.raises(AssertionError, match=cause):
        paraview.by_hand(f"bridge.call('save_recipe', name='r', code={code!r}, parameters={parameters!r})")


def save_as_recipe(paraview, entry_id, name):
    paraview.click_step({"entry_id": entry_id})
    paraview.step_menu("Save as Recipe…")
    paraview.answer("Save", name)


@pytest.mark.core
def test_recipe_brings_the_step_whose_variable_it_needs(paraview, wire):
    wire.run("size = 7")
    save_as_recipe(paraview, wire.run("Sphere(Radius=size)")["entry_id"], "needy")
    wire.call("reset_session")
    assert wire.call("run_recipe", name="needy")["ok"]
    paraview.by_hand("bridge.call('delete_recipe', name='needy')")


def test_recipe_is_made_from_an_edit_by_hand(paraview, wire):
    wire.run("s = Sphere()")
    paraview.by_hand("FindSource('Sphere1').Radius = 4")
    save_as_recipe(paraview, wire.history()[-1]["id"], "by hand")
    wire.run("s.Radius = 1")
    assert wire.call("run_recipe", name="by hand")["ok"] and wire.value("s.Radius") == "4.0"
    paraview.by_hand("bridge.call('delete_recipe', name='by hand')")


def export_script(wire, folder):
    return wire.call("export", format="script", path=str(folder / "scene.py"))


def test_script_with_a_figure_at_another_view_time_is_not_verified(wire, tmp_path):
    wire.run("t = TimeSource(XAmplitude=2); Show(t); v = GetActiveView(); Render(); v.ViewTime = 0.25")
    wire.run(f"SaveScreenshot({str(tmp_path / 'a.png')!r}, v, ImageResolution=[200, 150])")
    wire.run("v.ViewTime = 0")
    result = export_script(wire, tmp_path)
    assert result["verified"] is False and "a.png" in result["remarks"][0]


def test_script_whose_data_was_overwritten_between_two_figures_is_not_verified(wire, tmp_path):
    wire.run(f"folder = {str(tmp_path)!r}; SaveData(folder + '/a.vtp', Sphere()); Delete()")
    wire.run(
        "r = XMLPolyDataReader(FileName=[folder + '/a.vtp']); Show(r); Render(); SaveScreenshot(folder + '/1.png')"
    )
    wire.run("SaveData(folder + '/a.vtp', Cone()); Delete(); ReloadFiles(r)")
    wire.run("SaveScreenshot(folder + '/2.png')")
    result = export_script(wire, tmp_path)
    assert result["verified"] is False and [remark for remark in result["remarks"] if "2.png" in remark] == []


def test_script_names_each_file_that_it_leaves_out(wire, tmp_path):
    wire.run(f"folder = {str(tmp_path)!r}; Show(Sphere()); Render(); ExportView(folder + '/view.svg')")
    wire.run("import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.savefig(folder + '/plot.png'); plt.close()")
    remarks = " ".join(export_script(wire, tmp_path)["remarks"])
    assert f"left out: {tmp_path}/view.svg" in remarks and f"left out: {tmp_path}/plot.png" in remarks


@pytest.mark.core
def test_script_with_a_programmable_filter_is_verified(wire, tmp_path):
    script = "output.PointData.append(inputs[0].Points[:, 0], 'x')"
    wire.run(f"ColorBy(Show(ProgrammableFilter(Sphere(), Script={script!r})), ('POINTS', 'x')); Render()")
    result = export_script(wire, tmp_path)
    assert result["verified"], result["remarks"]


@pytest.mark.parametrize(
    "change",
    [
        "Delete(k)",
        "Delete(k); Show(Clip(s, registrationName='Shrink1'))",
        "v = CreateView('RenderView'); AssignViewToLayout(v); Show(s, v)",
    ],
)
def test_script_is_verified_after_a_palette_and_another_pipeline(wire, tmp_path, change):
    save = "Render(); SaveScreenshot(%r + '/{}.png', ImageResolution=[300, 200])" % str(tmp_path)
    wire.run("LoadPalette('WhiteBackground'); s = Sphere(); Show(s); k = Shrink(s); Show(k); " + save.format(1))
    wire.run(f"{change}; {save.format(2)}")
    result = export_script(wire, tmp_path)
    assert result["verified"], (result["remarks"], (tmp_path / "scene.py").read_text())
