"""After a restore, the oracle must see the same state and the same pixels."""

import os
import random

import pytest

SMALL = "w = Wavelet(WholeExtent=[-4, 4, -4, 4, -4, 4]); v = GetActiveView()\n"
SHOWN = SMALL + "d = Show(w); d.SetRepresentationType('Surface'); ColorBy(d, ('POINTS', 'RTData')); ResetCamera()\n"

# Each is a scene, and an edit to it.
SCENES = {
    "hidden sources": (
        SMALL
        + "c = Contour(w, ContourBy='RTData', Isosurfaces=[150]); d = Show(c); d.Opacity = 0.4; "
        + "d.DiffuseColor = [1, 0, 0]; Hide(c); Show(w)",
        "Show(c); d.Opacity = 1; c.Isosurfaces = [100, 200]; RenameSource('Other', c); Hide(w)",
    ),
    "colours, legend, palette, lights and grid": (
        SHOWN
        + """d.SetScalarBarVisibility(v, True); lut = GetColorTransferFunction('RTData'); lut.ApplyPreset('Jet', True)
bar = GetScalarBar(lut, v); bar.Title = 'T'; bar.WindowLocation = 'Upper Left Corner'
LoadPalette('WhiteBackground'); light = AddLight(v); light.DiffuseColor = [1, 0.5, 0]; v.AxesGrid.Visibility = 1""",
        """lut.ApplyPreset('Grayscale', True); bar.Title = 'U'; LoadPalette('BlackBackground'); RemoveLight(light)
v.AxesGrid.GridColor = [0, 1, 0]; ColorBy(d, ('POINTS', 'RTData'), separate=True)""",
    ),
    "volume": (
        SHOWN
        + "d.SetRepresentationType('Volume'); o = GetOpacityTransferFunction('RTData'); "
        + "o.Points = [90, 0, .5, 0, 270, .8, .5, 0]",
        "o.Points = [90, 1, .5, 0, 270, 0, .5, 0]; d.SetRepresentationType('Wireframe')",
    ),
    "layouts, tabs, charts and links": (
        SHOWN
        + """layout = GetLayout(); layout.SplitHorizontal(0, 0.4); layout.SplitVertical(2, 0.6)
second = CreateView('RenderView'); AssignViewToLayout(second, layout, 5); other = Show(w, second)
AddCameraLink(v, second, 'cameras'); ResetCamera(v); GetActiveCamera().Azimuth(30)
link = servermanager.vtkSMPropertyLink(); link.AddLinkedProperty(d.SMProxy, 'Opacity', 1)
link.AddLinkedProperty(other.SMProxy, 'Opacity', 2)
servermanager.ProxyManager().RegisterLink('opacity', link)
chart = CreateView('XYBarChartView'); AssignViewToLayout(chart, layout, 6); Show(Histogram(w), chart)
sheet = CreateView('SpreadSheetView'); AssignViewToLayout(sheet, CreateLayout('Tables')); Show(w, sheet)
SetActiveView(v)""",
        """RemoveCameraLink('cameras'); d.Opacity = 0.5; Delete(chart); layout.Collapse(6)
layout.SetSplitFraction(0, 0.55)
Delete(sheet); SetActiveView(second); GetActiveCamera().Elevation(40); SetActiveSource(w)""",
    ),
    "selections": (
        SHOWN
        + """QuerySelect(QueryString='RTData > 200', FieldType='POINT', Source=w)
e = ExtractSelection(w); Show(e); SetActiveSource(w)""",
        "QuerySelect(QueryString='RTData < 120', FieldType='POINT', Source=w); Hide(e)",
    ),
    "time, tracks and extractors": (
        """t = TimeSource(); v = GetActiveView(); Show(t); s = Sphere(); Show(s); ResetCamera()
scene = GetAnimationScene(); scene.UpdateAnimationUsingDataTimeSteps()
track = GetAnimationTrack('Radius', proxy=s)
track.KeyFrames = [CompositeKeyFrame(KeyTime=0, KeyValues=[0.2]), CompositeKeyFrame(KeyTime=1, KeyValues=[0.9])]
camera = GetCameraTrack(v)
camera.KeyFrames = [CameraKeyFrame(KeyTime=0, Position=[0, 0, 5]), CameraKeyFrame(KeyTime=1, Position=[4, 0, 4])]
scene.GoToNext(); scene.GoToNext(); x = CreateExtractor('VTP', s); x.Writer.FileName = 'ball_{timestep}.vtp'""",
        "track.KeyFrames[1].KeyValues = [2]; scene.GoToLast(); x.Writer.FileName = 'other.vtp'; "
        "x.Trigger.Frequency = 3",
    ),
    "awkward values": (
        SMALL
        + r"""line = PlotOverLine(w); line.Point1 = [0, 0, 0]; Show(line)
p = ProgrammableFilter(w, Script='a = "it\'s"\nb = \'\\n<&>\'\n\toutput = None'.replace('\t', '#'))
text = Text(Text='$\\theta$ \\nu'); Show(text); limits = Threshold(w); limits.LowerThreshold = float('nan')
limits.UpperThreshold = float('inf')
one = Sphere(registrationName='twin', Radius=0.1 + 0.2); two = Cone(registrationName='twin'); Show(two)""",
        "line.Point1 = [1, 1, 1]; p.Script = ''; text.Text = 'x'; limits.LowerThreshold = 1; Delete(one)",
    ),
    "rewiring": (
        SMALL
        + "a = Clip(w); b = Slice(a); b.SliceType = 'Sphere'; b.SliceType.Radius = 3; "
        + "g = GroupDatasets(Input=[a, b]); Show(g); ResetCamera()",
        "n = Shrink(w); b.Input = n; b.SliceType = 'Plane'; g.Input = [b]; Delete(a)",
    ),
}


def observe(paraview):
    return paraview.by_hand("oracle.picture(), oracle.state()")


def assert_same(seen, expected):
    (picture, facts), (expected_picture, expected_facts) = seen, expected
    assert {
        key: (facts.get(key), expected_facts.get(key))
        for key in facts | expected_facts
        if facts.get(key) != expected_facts.get(key)
    } == {}
    assert picture == expected_picture


def mark(paraview, wire):
    """Drawing lets ParaView settle what it fills in by itself."""
    seen = observe(paraview)
    return wire.call("checkpoint", name="seen"), seen


@pytest.mark.parametrize("name", SCENES)
def test_scene_comes_back_after_edits_and_after_a_reset(paraview, wire, name):
    build, edit = SCENES[name]
    wire.run(build)
    built, as_built = mark(paraview, wire)
    wire.run(edit)
    edited, as_edited = mark(paraview, wire)
    assert as_built[1] != as_edited[1]

    assert wire.restore(built)["exact"]
    assert_same(observe(paraview), as_built)
    wire.run("ResetSession()")
    assert wire.restore(edited)["exact"]  # On another branch, and all of it made again.
    assert_same(observe(paraview), as_edited)
    assert wire.restore(built)["exact"]
    assert_same(observe(paraview), as_built)
    assert wire.call("verify_snapshot")["differences"] == []


def test_restore_works_while_the_analyst_traces(paraview, wire):
    wire.run(SHOWN)
    start, expected = mark(paraview, wire)
    paraview.by_hand("from paraview import smtrace; smtrace.start_trace()")
    try:
        assert wire.run("Show(Clip(w))")["has_snapshot"]
        wire.restore(start)
        assert paraview.by_hand("servermanager.vtkSMTrace.GetActiveTracer() is not None")
    finally:
        paraview.by_hand("smtrace.stop_trace()")
    assert_same(observe(paraview), expected)


def test_unapplied_source_stays_unapplied(paraview, wire):
    apply = "propertiesPanel/Accept"
    paraview.menu("menuSources", "Alphabetical", "Cone")
    paraview.ui("rows", "ParaViewMCPPanel/StepList")
    deletion = wire.run("Delete(FindSource('Cone1'))")
    assert not paraview.get(apply, "enabled")
    wire.restore(deletion)
    assert paraview.get(apply, "enabled")
    assert wire.call("inspect_pipeline")["sources"][0]["outputs"] == [{"computed": False}]


def test_data_in_memory_survives_with_its_proxy_and_its_loss_is_named(wire):
    made = wire.run(
        """from vtkmodules.vtkFiltersSources import vtkConeSource
def produce():
    cone = vtkConeSource(); cone.Update(); t = TrivialProducer(registrationName='Memory')
    t.GetClientSideObject().SetOutput(cone.GetOutput()); t.UpdatePipeline()
produce()"""
    )
    points = "p = FindSource('Memory'); p.UpdatePipeline(); n = p.GetDataInformation().GetNumberOfPoints(); del p; n"
    wire.restore(made)
    assert wire.sources() == []
    assert wire.restore(made, "after")["exact"]
    assert wire.value(points) == "7"

    wire.run("ResetSession()")
    result = wire.restore(made, "after")
    assert not result["exact"]
    assert "Memory" in result["not_restored"][0]
    assert not wire.restore(made, "after")["exact"]


def test_gltf_is_exact_if_read_and_named_if_imported(paraview, wire, tmp_path):
    file = str(tmp_path / "ball.gltf")
    wire.run(f"s = Sphere(); Show(s); ExportView({file!r}, GetActiveView(), InlineData=1); Delete(s)")
    can_import = wire.value("'ImportView' in dir()") == "True"  # Since 5.13.
    step = wire.run(f"ImportView({file!r}, GetActiveView())" if can_import else f"Show(OpenDataFile({file!r}))")
    [name] = wire.sources()
    wire.run("ResetSession()")
    result = wire.restore(step, "after")
    assert (result["exact"], name in str(result.get("not_restored"))) == (not can_import, can_import)


def test_no_upstream_filter_runs_again(paraview, wire):
    wire.run(SMALL + "c = Contour(w, ContourBy='RTData', Isosurfaces=[100]); Show(c)")
    paraview.by_hand("runs = oracle.count_runs(FindSource('Wavelet1'))")
    wire.restore(wire.run("c.Isosurfaces = [150]; Show(Clip(c))"))
    assert paraview.by_hand("runs") == []


class RandomWork:
    """Steps that find their objects by name, since restores drop variables."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def code(self, overview):
        pick = self.random.choice
        sources, views = overview["sources"], [view["name"] for view in overview["views"]]
        used = {name for source in sources for name in source.get("inputs", [])}
        leaves = [source["name"] for source in sources if source["name"] not in used]
        self.count += 1
        name, number = f"registrationName='s{self.count}'", round(self.random.uniform(0.2, 0.9), 3)
        options = [
            f"GetActiveCamera().Azimuth({number * 90})",
            f"LoadPalette('{pick(['WhiteBackground', 'BlackBackground'])}')",
            f"GetActiveView().OrientationAxesVisibility = {pick([0, 1])}",
            f"SetActiveView(FindView('{pick(views)}'))",
        ]
        if len(views) == 1:
            options.append(
                "c = GetLayout().SplitViewHorizontal(GetActiveView(), 0.5); l = GetLayout(); "
                "AssignViewToLayout(CreateView('RenderView'), l, c + 1)"
            )
        else:
            options.append(
                f"l = GetLayout(); v = FindView('{views[1]}'); c = l.GetViewLocation(v); Delete(v); l.Collapse(c); "
                f"SetActiveView(FindView('{views[0]}'))"
            )
        if len(sources) < 5:
            options += [f"Show({pick(['Sphere', 'Cone', 'Cylinder'])}({name}, Radius={number}))"] * 2
        if sources:
            source, leaf = f"FindSource('{pick(sources)['name']}')", f"FindSource('{pick(leaves)}')"
            root = f"FindSource('{pick([s['name'] for s in sources if 'inputs' not in s])}')"
            options += [
                f"Delete({leaf})",
                f"Hide({source})",
                f"Show({source}).Opacity = {number}",
                f"{root}.Radius = {number}",
                f"RenameSource('s{self.count}', {source})",
                f"SetActiveSource({source})",
                f"s = {leaf}\nif hasattr(s, 'Input'): s.Input = {root}",
                f"d = Show({source}); "
                f"ColorBy(d, ('POINTS', 'Elevation')) if 'Elevation' in {source}.PointData.keys() else None",
            ]
            options += [f"Show({pick(['Shrink', 'Elevation', 'Clip'])}({source}, {name}))"] * (
                3 if len(sources) < 5 else 0
            )
        return pick(options)


def test_random_work_always_restores_to_what_was_first_seen(paraview, wire):
    work = RandomWork(int(os.environ.get("PVMCP_SEED", 1)))
    start, facts = mark(paraview, wire)
    seen, undoable, redoable = [(start, facts[1])], [], []
    now = facts[1]
    for _ in range(int(os.environ.get("PVMCP_OPERATIONS", 40))):
        action, expected = work.random.choice(["step"] * 6 + ["restore"] * 2 + ["undo", "redo"]), None
        if action == "step":
            step = wire.run(work.code(wire.call("inspect_pipeline")))
            undoable, redoable = (undoable + [now], []) if step["changes"] else (undoable, redoable)
        elif action == "restore":
            entry, expected = work.random.choice(seen)
            assert wire.restore(entry, "after")["exact"]
            undoable, redoable = undoable + [now], []
        else:
            source, sink = (undoable, redoable) if action == "undo" else (redoable, undoable)
            assert wire.call(action)["ok"] == bool(source)
            if source:
                expected = source.pop()
                sink.append(now)
        now = paraview.by_hand("oracle.state()")
        if action == "step":
            seen.append((step, now))
        elif expected:
            assert_same((None, now), (None, expected))
        assert wire.call("verify_snapshot")["differences"] == []
