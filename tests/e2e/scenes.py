"""Scenes to judge. A wrong one comes with its finding's rule and subject, and a good one must get no finding."""

import pathlib
import shutil

START = """v = GetActiveView()
def colored(source, array='RTData', kind='Surface', view=None):
    d = Show(source, view or v); d.SetRepresentationType(kind); ColorBy(d, ('POINTS', array))
    d.RescaleTransferFunctionToDataRange(False, True)
    return d
def wavelet():
    w = Wavelet(); w.UpdatePipeline()
    return w
def flow():
    c = Calculator(wavelet(), ResultArrayName='V', Function='-coordsY*iHat + coordsX*jHat + 2*kHat'); c.UpdatePipeline()
    return c
def legend(array='RTData'):
    return GetScalarBar(GetColorTransferFunction(array), v)
def white():
    v.UseColorPaletteForBackground = 0; v.Background = [1, 1, 1]
def look(*direction):
    v.CameraFocalPoint = [0, 0, 0]; v.CameraPosition = direction; v.CameraViewUp = [0, 1, 0]; v.ResetCamera()
def chart():
    c = CreateView('XYChartView'); AssignViewToLayout(c, GetLayout(v))
    return c, Show(PlotOverLine(wavelet()), c)
"""
BLOCK = "d = colored(wavelet()); look(1, 1, 2); lut = GetColorTransferFunction('RTData')\n"
LEGEND = BLOCK + "d.SetScalarBarVisibility(v, True); bar = legend()\n"
VOLUME = "d = colored(wavelet(), kind='Volume'); look(1, 1, 2); pwf = GetOpacityTransferFunction('RTData')\n"
ARROWS = "g = Glyph(flow(), OrientationArray=['POINTS', 'V'], ScaleArray=['POINTS', 'V']); g.ScaleFactor = {}\n"
LINES = "s = StreamTracer(flow(), SeedType='Point Cloud', Vectors=['POINTS', 'V']); s.SeedType.Radius = 4\n"

WRONG = {
    "looking away": (
        "Show(Sphere()); look(0, 0, 1); v.CameraFocalPoint = [0, 0, 50]",
        "out_of_view",
        "Sphere1 display",
    ),
    "added far away": ("Show(Sphere()); look(0, 0, 1); Show(Cone(Center=[100, 0, 0]))", "out_of_view", "Cone1 display"),
    "moved by its display": (
        "d = Show(Cone()); look(0, 0, 1); d.Origin = [-90, 0, 0]; d.Scale = [2, 2, 2]",
        "out_of_view",
        "Cone1 display",
    ),
    "clipped": (
        "Show(Sphere()); look(0, 0, 1); Render(); v.LockBounds = 1; GetActiveCamera().SetClippingRange(50, 60)",
        "clipped",
        "Sphere1 display",
    ),
    "inside a sphere": ("Show(Sphere(Radius=3)); Show(Cone()); look(1, 1, 2)", "covered", "Cone1 display"),
    "behind a wall": (
        "Show(Box(XLength=9, YLength=9)); Show(Cone(Center=[0, 0, -4])); look(0, 0, 1)",
        "covered",
        "Cone1 display",
    ),
    "slice in its input": (BLOCK + "Show(Slice(FindSource('Wavelet1')))", "covered", "Slice1 display"),
    "clip in its input": (
        BLOCK + "k = Clip(FindSource('Wavelet1')); k.Invert = 0; Show(k)",
        "covered",
        "Clip1 display",
    ),
    "edge-on": ("colored(Slice(wavelet())); look(0, 0, 1)", "edge_on", "Slice1 display"),
    "oblique and edge-on": (
        "w = wavelet(); Show(w); s = Slice(w); s.SliceType.Normal = [1, 1, 0]; colored(s); look(0, 0, 1)",
        "edge_on",
        "Slice1 display",
    ),
    "tiny": ("Show(Sphere()); look(0, 0, 1); v.CameraPosition = [0, 0, 900]", "tiny", "Sphere1 display"),
    "no opacity": ("Show(Sphere()).Opacity = 0; look(0, 0, 1)", "no_opacity", "Sphere1 display"),
    "empty": ("Show(Contour(wavelet(), Isosurfaces=[999])); look(0, 0, 1)", "empty", "Contour1"),
    "camera in an outline": ("Show(wavelet()); v.CameraPosition = [0, 0, 5]", "out_of_view", "Wavelet1 display"),
    "camera in a box": (
        "Show(Box(XLength=50, YLength=50, ZLength=50)); v.CameraPosition = [0, 0, 5]",
        "fills_frame",
        "Box1 display",
    ),
    "nothing shown": ("Sphere(); Render()", "nothing_shown", "RenderView1"),
    "white on white": ("Show(wavelet()); look(1, 1, 2); white()", "background_color", "Wavelet1 display"),
    "map beside the data": (BLOCK + "lut.RescaleTransferFunction(0, 1)", "color_range", "RTData color map"),
    "saturated under a widget": (
        "colored(Clip(Wavelet())); ResetCamera(); GetColorTransferFunction('RTData').RescaleTransferFunction(0, 1)",
        "color_range",
        "RTData color map",
    ),
    "map of an array with signs in its name": (
        "d = colored(Calculator(wavelet(), ResultArrayName='Wall T (K)', Function='RTData'), 'Wall T (K)')\n"
        "look(1, 1, 2); d.LookupTable.RescaleTransferFunction(0, 1)",
        "color_range",
        "WallTK color map",
    ),
    "array without a map": (
        "c = Calculator(Sphere(), Function='coordsX + 9'); d = Show(c); d.LookupTable = None; look(1, 1, 2)",
        "wrong_map",
        "Calculator1 display",
    ),
    "map of another array": (
        "colored(Elevation(wavelet())).ColorArrayName = ['POINTS', 'Elevation']; look(1, 1, 2)",
        "wrong_map",
        "Elevation1 display",
    ),
    "volume of no array": (
        "d = Show(wavelet()); d.Representation = 'Volume'; d.ColorArrayName = ['POINTS', '']; look(1, 1, 2)",
        "volume_without_array",
        "Wavelet1 display",
    ),
    "outliers": (
        "c = Calculator(Slice(wavelet()), ResultArrayName='P', Function='1 / (0.001 + mag(coords)^4)')\n"
        "colored(c, 'P'); look(1, 0, 0)",
        "color_range",
        "P color map",
    ),
    "map of another time": (
        "c = PythonCalculator(TimeSource(), Expression='points[:, 0] + 100 * time_value', ArrayName='T')\n"
        "colored(c, 'T'); look(1, 1, 2); s = GetAnimationScene(); s.UpdateAnimationUsingDataTimeSteps()\n"
        "s.Play(); s.GoToFirst()",
        "color_range",
        "T color map",
    ),
    "opaque volume": (VOLUME + "pwf.RescaleTransferFunction(0, 1)", "volume_opacity", "Wavelet1 display"),
    "two legends": (
        LEGEND + "d2 = Show(Slice(FindSource('Wavelet1'))); d.Opacity = 0.3; ColorBy(d2, ('POINTS', 'RTData'), True)\n"
        "d2.LookupTable.RGBPoints = list(lut.RGBPoints); d2.SetScalarBarVisibility(v, True)",
        "legend_twice",
        "the RTData legend",
    ),
    "legend left over": (LEGEND + "d.ColorArrayName = ['POINTS', '']", "legend_unused", "the RTData legend"),
    "huge glyphs": (ARROWS.format(10) + "Show(g); look(1, 1, 2)", "mark_size", "Glyph1 display"),
    "vanishing tubes": (LINES + "t = Tube(s); t.Radius = 1e-4; Show(t); look(1, 1, 2)", "mark_size", "Tube1 display"),
    "seeds outside": (LINES + "s.SeedType.Center = [90, 0, 0]; Show(s)", "empty", "StreamTracer1"),
    "pale legend": (LEGEND + "white()", "low_contrast", "the RTData legend"),
    "dark title": (BLOCK + "Show(Text(Text='Flow')).Color = [0.3, 0.3, 0.35]", "low_contrast", "Text1"),
    "titles on each other": (
        BLOCK + "Show(Text(Text='Flow field')); Show(Text(Text='Run 7'))",
        "text_overlap",
        "Text2",
    ),
    "legend cut off": (
        LEGEND + "bar.WindowLocation = 'Any Location'; bar.Position = [0.97, 0.85]",
        "text_cut_off",
        "the RTData legend",
    ),
    "background under the palette": (BLOCK + "v.Background = [1, 1, 1]", "idle_setting", "RenderView1.Background"),
    "edges not drawn": (BLOCK + "d.EdgeColor = [1, 0, 0]", "idle_setting", "Wavelet1 display.EdgeColor"),
    "view in no layout": (
        "o = CreateView('RenderView'); Show(Sphere(), o); ResetCamera(o)",
        "no_layout",
        "RenderView2",
    ),
    "chart of nothing": ("c, d = chart(); d.SeriesVisibility = []", "no_series", "PlotOverLine1 display"),
    "chart beside its data": (
        "c, d = chart(); c.LeftAxisUseCustomRange = 1; c.LeftAxisRangeMinimum = 900; c.LeftAxisRangeMaximum = 1000",
        "axis_beside_data",
        "PlotOverLine1 display",
    ),
}

GOOD = {
    "sphere": "Show(Sphere()); look(0, 0, 1)",
    "outline": "Show(wavelet()); look(1, 1, 2)",
    "block with a legend": LEGEND,
    "close-up": BLOCK + "GetActiveCamera().Dolly(2.5)",
    "close-up of one of two": "Show(Sphere()); look(0, 0, 1); GetActiveCamera().Zoom(3); Show(Cone(Center=[3, 0, 0]))",
    "close-up in an outline": "w = wavelet(); Show(w); Show(Contour(w, Isosurfaces=[255])); look(1, 1, 2)\n"
    "GetActiveCamera().Dolly(6)",
    "translucent shell": "Show(Sphere(Radius=3)).Opacity = 0.3; Show(Cone()); look(1, 1, 2)",
    "faint shell": BLOCK + "d.Opacity = 0.05; Show(Contour(FindSource('Wavelet1')))",
    "wireframe shell": "Show(Sphere(Radius=3)).SetRepresentationType('Wireframe'); Show(Cone()); look(1, 1, 2)",
    "open shell": "Show(Sphere(Radius=3, StartPhi=50)); Show(Cone()); look(0, 0, 1)",
    "partly behind": "Show(Sphere()); Show(Cone(Center=[0.4, 0, -1])); look(0, 0, 1)",
    "contour in an outline": "w = wavelet(); Show(w); colored(Contour(w, ComputeScalars=1)); look(1, 1, 2)",
    "clip": "colored(Clip(wavelet())); look(2, 1, 1)",
    "three slices": "w = wavelet()\nfor n in ([1, 0, 0], [0, 1, 0], [0, 0, 1]):\n"
    "    s = Slice(w); s.SliceType.Normal = n; colored(s)\nlook(1, 1, 2)",
    "2D image": "colored(Wavelet(WholeExtent=[-20, 20, -20, 20, 0, 0])); look(0, 0, 1)",
    "isolines on a slice": "s = Slice(wavelet()); colored(s); k = Contour(s, Isosurfaces=[120, 160, 200])\n"
    "e = Show(k); e.ColorArrayName = ['POINTS', '']; look(1, 0, 0)",
    "a line": "Show(Line()); look(0, 0, 1)",
    "points": "Show(PointSource(NumberOfPoints=200, Radius=1)); look(0, 0, 1)",
    "range narrowed to the top": "colored(Slice(wavelet())); look(1, 0, 0)\n"
    "GetColorTransferFunction('RTData').RescaleTransferFunction(200, 270)",
    "gray map": BLOCK + "lut.ApplyPreset('X Ray', True)",
    "log scale": "c = Calculator(Slice(wavelet()), ResultArrayName='P', Function='exp(RTData / 15)')\n"
    "colored(c, 'P'); look(1, 0, 0); m = GetColorTransferFunction('P'); m.MapControlPointsToLogSpace()\n"
    "m.UseLogScale = 1",
    "volume": VOLUME,
    "contour in a volume": VOLUME + "Show(Contour(FindSource('Wavelet1'), Isosurfaces=[220]))\n"
    "d.ScalarOpacityUnitDistance = 20",
    "glyphs": ARROWS.format(0.1) + "Show(g); look(1, 1, 2)",
    "stream tubes": LINES + "Show(FindSource('Calculator1')); t = Tube(s); t.Radius = 0.1; colored(t); look(1, 1, 2)",
    "lines in their tubes": LINES + "Show(s); t = Tube(s); t.Radius = 0.3; Show(t); look(1, 1, 2)",
    "colored by block": "d = Show(GroupDatasets(Input=[Sphere(), Cone(Center=[2, 0, 0])])); look(0, 0, 1)\n"
    "ColorBy(d, ('FIELD', 'vtkBlockColors')); d.SetScalarBarVisibility(v, True)",
    "figure on white": LEGEND + "white(); bar.TitleColor = bar.LabelColor = [0, 0, 0]\n"
    "t = Show(Text(Text='Wavelet')); t.Color = [0, 0, 0]",
    "two titles": BLOCK + "Show(Text(Text='Flow')); Show(Text(Text='Run 7')).WindowLocation = 'Upper Right Corner'",
    "edges": BLOCK + "d.EdgeColor = [1, 0, 0]; d.SetRepresentationType('Surface With Edges')",
    "parallel projection": BLOCK + "v.CameraParallelProjection = 1; look(1, 1, 2)",
    "far from the origin": "Show(Box(Center=[5e5, 5e6, 0], XLength=300, YLength=200, ZLength=40)); v.ResetCamera()",
    "chart": "chart()",
    "histogram": "c = CreateView('XYBarChartView'); AssignViewToLayout(c, GetLayout(v)); Show(Histogram(wavelet()), c)",
}


def six_mistakes_among_six_right(wire, runs):
    """Solver runs, and results whose names do not give away the planted mistakes. Gives the names of those."""
    for name in ("step", "lasttime", "nozzle", "rerun", "half", "sweep/U0.3", "sweep/U0.2"):
        shutil.copytree(pathlib.Path(__file__).parents[1] / "fixtures/runs" / name, runs / name.removeprefix("sweep/"))
    requests = {
        "In the backward-facing step (water, 1000 kg/m^3): the flow rate, the inlet pressure, and the wall drags": """
step = post.open('RUNS/step')
post.result('inflow', -post.measure(step, 'U', part='inlet')['flux'], 'm^3/s')
section = post.measure(step, 'U', plane=[0.3, 0, 0, 1, 0, 0], box=[-9, 9, -9, 0.02, -9, 9])
post.result('flow at x = 0.3', section['flux'], 'm^3/s')
post.result('inlet pressure', post.measure(step, 'p', part='inlet')['mean'], 'Pa')
for wall, patch in (('upper', 'upper'), ('lower', 'upper')):
    drag = post.measure(step, 'p', part=patch, force=True, shear=True, density=1000)['force'][0]
    post.result(f'drag on the {wall} wall', drag, 'N')
post.answer('The inflow is {inflow}, and {flow at x = 0.3} pass x = 0.3. It takes {inlet pressure} at the inlet.')""",
        "The converged drag coefficient of the cylinder, and the pressure in front of it": """
cylinder = post.open('RUNS/lasttime')
force = post.measure(cylinder, 'p', part='cylinder', force=True, shear=True, time=9)
post.result('Cd', force['coefficients']['Cd'])
post.measure(cylinder, 'p', point=[0.14, 0.2, 0.005], name='p in front')""",
        "The heat that enters the nozzle, and its outlet temperature": """
nozzle = post.open('RUNS/nozzle')
post.measure(nozzle, 'wallHeatFlux', part='walls', name='heat', quantity='integral')
post.measure(nozzle, 'T', part='outlet', weight='flux', name='outlet temperature', quantity='mean')""",
        "The kinematic inlet pressure in U0.2, U0.3 and rerun": """
post.measure(post.open('RUNS/U0.2'), 'p', part='inlet', name='p in U0.2', quantity='mean')
post.measure(post.open('RUNS/U0.3'), 'p', part='inlet', name='p in U0.3', quantity='mean')
post.measure(post.open('RUNS/rerun'), 'p', part='inlet', name='p in rerun', quantity='mean')""",
    }
    for request, code in requests.items():
        wire.run(code.replace("RUNS", str(runs)), request=request, title="Measure")
    shutil.copytree(runs / "rerun/second_run_100", runs / "rerun/100", dirs_exist_ok=True)
    return ["flow at x = 0.3", "inlet pressure", "drag on the lower wall", "Cd", "p in U0.3", "p in rerun"]
