"""Exports are run, loaded and viewed outside the plugin."""

import json
import subprocess

import pytest
from harness import PATIENCE, SOURCE, cli, environment, in_browser
from PIL import Image, ImageChops, ImageStat

LOOK = f"""
import json, sys
sys.path.insert(0, {str(SOURCE / "tests/driver")!r})
import oracle
from paraview import simple
view = simple.FindView('RenderView1')
simple.SaveScreenshot('picture.png', view, ImageResolution=[360, 270], FontScaling=1)
json.dump(oracle.state(), open('state.json', 'w'))
"""


def export(paraview, file, form, *options):
    result = cli(paraview.home, "export", "--format", form, "--output", file, *options)
    assert result.returncode == 0, result.stderr
    return file.read_text()


def replay(paraview, folder, code):
    (folder / "check.py").write_text(code + LOOK)
    subprocess.run(
        ["pvpython", "--dr", "--no-mpi", "check.py"],
        cwd=folder,
        env=environment(paraview.home),
        check=True,
        timeout=PATIENCE,
    )
    return json.loads((folder / "state.json").read_text()), Image.open(folder / "picture.png").convert("RGB")


def pipeline(facts):
    return {
        key: value
        for key, value in facts.items()
        if key.startswith(("sources/", "lookup_tables/", "views/RenderView1#0.Camera"))
    }


@pytest.mark.core
def test_script_and_state_rebuild_the_line(paraview, wire, tmp_path):
    wire.run(
        "w = Wavelet(); c = Contour(w, ContourBy='RTData', Isosurfaces=[120], ComputeScalars=1); "
        "ColorBy(Show(c), ('POINTS', 'RTData')); ResetCamera()",
        title="Start\nprint(1)",
    )
    wire.restore(wire.run("Show(Box(registrationName='Abandoned'))"))
    paraview.by_hand(
        "c = FindSource('Contour1'); c.Isosurfaces = [120, 200]; k = Clip(c); k.ClipType.Normal = [0, 1, 1]; "
        "Show(k).Opacity = 0.8; Hide(c)"
    )
    wire.attempt("radius = 4; Show(Sphere(Radius=radius, Center=[0, 9, 0])); 1 / 0")
    wire.attempt("Show(Cone(Radius=3, Center=[9, 0, 0]))\nwhile True: pass", timeout_s=2)
    paraview.by_hand("GetActiveCamera().Azimuth(35); Render()")
    last = wire.run(
        "FindSource('Clip1').ClipType.Origin = [0, radius, 0]; GetActiveView().OrientationAxesVisibility = 0"
    )
    expected = pipeline(paraview.by_hand("oracle.state()"))
    paraview.by_hand(
        f"SaveScreenshot({str(tmp_path / 'live.png')!r}, GetActiveView(), ImageResolution=[360, 270], FontScaling=1)"
    )
    live = Image.open(tmp_path / "live.png").convert("RGB")

    script = export(paraview, tmp_path / "line.py", "py")
    assert "Abandoned" not in script and ": Start\n" in script
    export(paraview, tmp_path / "last.pvsm", "pvsm", "--step", last["entry_id"])
    for code in (script, "from paraview.simple import *\nLoadState('last.pvsm')\n"):
        facts, picture = replay(paraview, tmp_path, code)
        assert pipeline(facts) == expected
        assert max(ImageStat.Stat(ImageChops.difference(picture, live)).mean) < 0.5

    facts, _ = replay(
        paraview, tmp_path, export(paraview, tmp_path / "state.py", "smstate", "--step", last["entry_id"], "--before")
    )
    assert facts["sources/Sphere1#0.Radius"] == ["4"] and facts["sources/Contour1#0.ContourValues"] == ["120", "200"]


@pytest.mark.core
def test_report_shows_markup_as_text_and_can_be_searched(paraview, wire, tmp_path):
    markup = "<img src=x onerror=\"document.title='owned'\"></pre><script>document.title='owned'</script><!--here-->"
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    wire.call("open_data", path=str(tmp_path / "table.csv"))
    wire.run(f"Show(Sphere()); print('''{markup}''')", title=markup, screenshot=True)
    wire.attempt("raise ValueError('findme')")
    report = export(paraview, tmp_path / "report.html", "html")
    assert f"ParaView {paraview.version}" in report and str(tmp_path / "table.csv") in report

    title, hidden, pictures, heading = in_browser(
        report,
        tmp_path,
        "const box = all('input')[0]; box.value = 'FINDME'; box.dispatchEvent(new Event('input'));"
        "return [document.title, all('article').map(a => a.hidden), all('img').map(i => i.naturalWidth > 0),"
        " all('h4')[1].textContent]",
    )
    assert (
        (title, hidden) == ("Open table.csv", [True, True, False])
        and pictures
        and all(pictures)
        and heading.endswith(markup)
    )


@pytest.mark.core
def test_json_is_the_whole_record(paraview, wire, tmp_path):
    kept = wire.run("Sphere(Radius=7)")
    wire.restore(wire.attempt("Cone(); 1 / 0"))
    record = json.loads(export(paraview, tmp_path / "record.json", "json"))
    assert record["line"] == [kept["entry_id"]] and [step["command"] for step in record["steps"]] == [
        "execute_python"
    ] * 2 + ["restore_snapshot"]
    changed = record["states"][record["steps"][0]["state_after"]]["records"].values()
    assert [7] in [record["records"][name].get("props", {}).get("Radius") for name in changed]


def test_terminal_lists_steps_without_their_control_characters(paraview, wire):
    wire.run("Sphere()", title="Big \x1b[31mball")
    wire.restore(wire.attempt("1 / 0"))
    listing = cli(paraview.home, "history").stdout
    assert len(listing.splitlines()) == 3 and "\x1b" not in listing
    assert "ZeroDivisionError" in cli(paraview.home, "history", "--errors").stdout
    assert cli(paraview.home, "history", "no such words").returncode == 1


def test_script_has_a_maximized_view_and_a_comparative_views_values(paraview, wire, tmp_path):
    paraview.by_hand(
        "s = Sphere(); v = CreateView('ComparativeRenderView'); AssignViewToLayout(v); Show(s, v); "
        "cue = servermanager.animation.ComparativeAnimationCue(AnimatedProxy=s, AnimatedPropertyName='Radius'); "
        "servermanager.ProxyManager().RegisterProxy('comparative_cues', 'cue', cue); "
        "cue.UpdateWholeRange(1, 4); v.Cues = [cue]; GetLayout(v).MaximizeCell(1)"
    )
    wire.run("pass")
    check = "v = GetViews('ComparativeRenderView')[0]\n"
    check += "assert (GetLayout(v).GetMaximizedCell(), v.Cues.GetValue(1, 1, 2, 2)) == (1, 4)\n"
    facts, _ = replay(paraview, tmp_path, export(paraview, tmp_path / "line.py", "py") + check)
    assert "sources/Sphere1#0.Radius" in facts


def test_script_repeats_a_selection_a_link_and_a_camera_that_were_made_by_hand(paraview, wire, tmp_path):
    wire.run("Show(Sphere()); other = CreateView('RenderView'); AssignViewToLayout(other)")
    paraview.by_hand(
        """view = FindView('RenderView1'); SetActiveView(view)
SelectIDs(IDs=[0, 3], FieldType='CELL', Source=FindSource('Sphere1'))
AddCameraLink(view, FindView('RenderView2'), 'both'); view.GetActiveCamera().SetWindowCenter(0.25, 0); Render(view)"""
    )
    wire.run("pass")
    paraview.by_hand("FindSource('Sphere1').GetSelectionInput(0).Input[0].IDs = [0, 3, 0, 4]")
    wire.run("pass")
    check = """
assert list(FindSource('Sphere1').GetSelectionInput(0).Input[0].IDs) == [0, 3, 0, 4]
assert servermanager.ProxyManager().GetRegisteredLink('both')
assert FindView('RenderView1').GetActiveCamera().GetWindowCenter() == (0.25, 0)
"""
    facts, _ = replay(paraview, tmp_path, export(paraview, tmp_path / "line.py", "py") + check)
    assert pipeline(facts).keys() == pipeline(paraview.by_hand("oracle.state()")).keys()
