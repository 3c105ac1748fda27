"""After a restore, the oracle must see the same state and the same pixels."""

import os

import pytest

SMALL = "w = Wavelet(WholeExtent=[-4, 4, -4, 4, -4, 4]); v = GetActiveView()\n"
SHOWN = SMALL + "d = Show(w); d.SetRepresentationType('Surface'); ColorBy(d, ('POINTS', 'RTData')); ResetCamera()\n"

APPLY = "propertiesPanel/Accept"

# Each is a scene, and an edit to it.
SCENES = {
    "hidden sources": (
        SMALL
        + "c = Contour(w, ContourBy='RTData', Isosurfaces=[150]); d = Show(c); d.Opacity = 0.4; "
        + "d.DiffuseColor = [1, 0, 0]; Hide(c); Show(w)",
        "Show(c); d.Opacity = 1; c.Isosurfaces = [100, 200]; RenameSource('Other', c); Hide(w)",
    ),
    "colors, legend, palette, lights and grid": (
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
    "the camera's window centre": (
        SHOWN + "GetActiveCamera().SetWindowCenter(0.4, 0.1)",
        "GetActiveCamera().SetWindowCenter(0, 0); d.Opacity = 0.9",
    ),
    "a slice view": (
        SMALL
        + "s = CreateView('OrthographicSliceView'); AssignViewToLayout(s, CreateLayout('Slices')); d = Show(w, s); "
        + "ColorBy(d, ('POINTS', 'RTData')); ResetCamera(s); SetActiveView(s)",
        "s.SlicePosition = [2, 1, 0]",
    ),
    "a comparative view": (
        """s = Sphere(); c = CreateView('ComparativeRenderView'); AssignViewToLayout(c, CreateLayout('Compared'))
Show(s, c); cue = servermanager.animation.ComparativeAnimationCue(AnimatedProxy=s, AnimatedPropertyName='Radius')
servermanager.ProxyManager().RegisterProxy('comparative_cues', 'Radii', cue)
cue.UpdateWholeRange(0.2, 0.5); c.Cues = [cue]; ResetCamera(c); SetActiveView(c)""",
        "cue.UpdateWholeRange(0.5, 0.1)",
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
@pytest.mark.core
def test_scene_comes_back_after_edits_and_after_a_reset(paraview, wire, name):
    build, edit = SCENES[name]
    wire.run(build)
    built, as_built = mark(paraview, wire)
    wire.run(edit)
    edited, as_edited = mark(paraview, wire)
    assert as_built != as_edited

    def restore(entry, expected):
        result = wire.restore(entry)
        assert result["exact"], result
        assert "VIEW()" not in str(result.get("messages")) and not paraview.get(APPLY, "enabled")
        assert_same(observe(paraview), expected)

    restore(built, as_built)
    wire.run("ResetSession()")
    restore(edited, as_edited)  # On another branch, and all of it made again.
    restore(built, as_built)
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


@pytest.mark.core
def test_unapplied_source_stays_unapplied(paraview, wire):
    paraview.menu("menuSources", "Alphabetical", "Cone")
    paraview.ui("rows", "ParaViewMCPPanel/StepList")
    deletion = wire.run("Delete(FindSource('Cone1'))")
    assert not paraview.get(APPLY, "enabled")
    wire.restore(deletion)
    assert paraview.get(APPLY, "enabled")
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


@pytest.mark.core
def test_no_upstream_filter_runs_again(paraview, wire):
    wire.run(SMALL + "c = Contour(w, ContourBy='RTData', Isosurfaces=[100]); Show(c)")
    paraview.by_hand("runs = oracle.count_runs(FindSource('Wavelet1'))")
    wire.restore(wire.run("c.Isosurfaces = [150]; Show(Clip(c))"))
    assert paraview.by_hand("runs") == []


def test_size_that_code_gave_a_layout_comes_and_goes(paraview, wire):
    size = "list(GetActiveView().ViewSize)"
    wire.run(SHOWN)
    of_the_window = paraview.by_hand(size)
    assert "resized RenderView1 to [321, 234]" in str(wire.run("GetLayout().SetSize(321, 234)")["changes"])
    assert wire.call("undo")["exact"] and paraview.by_hand(size) == of_the_window
    assert wire.call("redo")["exact"] and paraview.by_hand(size) == [321, 234]


def slow_file(wire, folder):
    """A multiblock file, and filters on it that run long enough to show their progress."""
    file = str(folder / "mesh.vtm")
    wire.run(
        f"""w = Wavelet(WholeExtent=[-9, 9] * 3); t = Tetrahedralize(w); g = GroupDatasets(Input=[t])
SaveData({file!r}, g); Delete(g); Delete(t); Delete(w)"""
    )
    return file


def test_restore_survives_a_repaint_during_a_slow_filter(wire, tmp_path):
    step = wire.run(
        f"""c = Clip(Delaunay3D(OpenDataFile({slow_file(wire, tmp_path)!r})))
v = CreateView('RenderView'); AssignViewToLayout(v, CreateLayout('New')); Show(c, v)"""
    )
    for _ in range(2):
        wire.restore(step)
        wire.call("capture_screenshot", width=64, height=48)
        assert wire.restore(step, "after")["exact"]


def test_reset_is_undone_again_and_again(wire, tmp_path):
    wire.run(
        f"r = OpenDataFile({slow_file(wire, tmp_path)!r}); r.UpdatePipeline(); Show(Clip(r)); "
        "Show(Contour(r, ContourBy='RTData', Isosurfaces=[150])); Render()"
    )
    for _ in range(int(os.environ.get("PVMCP_RESETS", 3))):
        wire.run("ResetSession()")
        assert wire.call("undo")["exact"]
