"""What the agent is told: hints, inspection, pictures, documentation and data files."""

import json

import pytest
from harness import SOURCE, WireError, image, until

DATA = "w = Wavelet(); r = Calculator(w, ResultArrayName='Temp', Function='RTData'); d = Show(r); ResetCamera()\n"

MISTAKES = {
    "Show(Calculator(PointDatatoCellData(r), AttributeType='Cell Data', Function='Temp**2'))": ["written with ^"],
    "Show(Calculator(r, AttributeType='Cell Data', Function='Temp*2'))": ["Temp is point data"],
    "Show(Calculator(r, Function='Temperature*2'))": ["no array 'Temperature'", "Did you mean 'Temp'"],
    "ColorBy(d, ('POINTS', 'temp'))": ["no array 'temp'", "Did you mean 'Temp'", "RTData"],
    "Show(Contour(r, Isosurfaces=[99999]))": ["Contour1 is empty", "37.3531 to 276.829"],
    "Show(Slice(r, SliceOffsetValues=[500]))": ["Slice1 is empty", "[-10,10,-10,10,-10,10]"],
    "Show(XMLUnstructuredGridReader(FileName=['nope.vtu']))": ["there is no file", "nope.vtu", "The folder has"],
    "GetColorTransferFunction('Temp').ApplyPreset('viridis_x')": ["no preset 'viridis_x'", "Viridis"],
    "d.Representation = 'Surfce'": ["Surfce", "Did you mean 'Surface'", "Wireframe"],
    "d.Interpolation = 'Smooth'": ["Smooth", "Gouraud"],
    "d.Interpolation = 17": ["17", "Gouraud"],
    "Show(ProgrammableFilter(r, Script='raise KeyError(7)'))": ["ProgrammableFilter1.Script raised KeyError: 7"],
    "Clip(Inptu=r)": ["Clip has no property 'Inptu'", "Did you mean 'Input'"],
    "Contuor(r)": ["Did you mean 'Contour'"],
    "Threshold(r).ThresholdRange = [0, 1]": ["no property 'ThresholdRange' in ParaView ", "LowerThreshold"],
    "Contour(r).ContourValues": ["Python calls it 'Isosurfaces'"],
    "ColorBy(Show(Sphere()), 'Normal')": ["(association, array)", "Did you mean 'Normals'", "on 'POINTS'"],
    "ColorBy(Show(Sphere()), None)": ["solid color", "ColorArrayName"],
    "Show(Contour(Wavelet(), Isosurfaces=[150]))": ["ContourBy names no array", "RTData"],
    "Threshold(r, LowerThreshold=0)": ["Threshold1.LowerThreshold is 37.35", "Assign 0 afterwards"],
    "Show(PlotOverLine(r), CreateView('XYChartView')).SeriesVisibility = ['Tmp']": ["Did you mean 'Temp'"],
    "SaveData('/no/such/folder/a.vti', r)": ["no folder /no/such/folder"],
}

# Written before the ranking was tuned.
QUERIES = {
    "isosurface": "Contour",
    "cut with a plane": "Slice",
    "warp by displacement": "WarpByVector",
    "streamlines": "StreamTracer",
    "arrows for a vector field": "Glyph",
    "keep cells within a value range": "Threshold",
    "remove half of the mesh with a plane": "Clip",
    "compute a new array from a formula": "Calculator",
    "plot values along a line": "PlotOverLine",
    "save a screenshot": "SaveScreenshot",
    "color by an array": "ColorBy",
    "reset the camera": "ResetCamera",
    "read a csv file": "CSVReader",
    "tubes around lines": "Tube",
    "convert cell data to point data": "CellDatatoPointData",
    "compute gradient or vorticity": "Gradient",
    "outer surface of a volume mesh": "ExtractSurface",
    "histogram of an array": "Histogram",
    "integrate over the volume": "IntegrateVariables",
    "value at a point": "Value at a point",
    "translate rotate scale a dataset": "Transform",
    "mirror across a plane": "Reflect",
    "reduce the number of triangles": "Decimate",
    "smooth a surface mesh": "Smooth",
    "show text on the screen": "Text",
    "display the current time": "AnnotateTime",
    "viridis colormap": "Viridis",
    "make it transparent opacity": "display.Opacity",
    "background color": "view.Background",
    "table to points": "TableToPoints",
    "resample onto a regular grid": "ResampleToImage",
    "export an animation as a movie": "SaveAnimation",
    "write data to a file": "SaveData",
    "find connected regions": "Connectivity",
    "extract one block": "ExtractBlock",
    "line chart view": "XYChartView",
    "bounding box outline": "Outline",
    "average over time steps": "Mean over time",
    "open vtu file": "XMLUnstructuredGridReader",
    "triangulate scattered points in 2d": "Delaunay2D",
}


# Either answer would serve.
QUERY_SETS = json.loads((SOURCE / "tests/fixtures/search-queries.json").read_text())
QUERY_SETS["loose"] = {
    "dpi": ["Publication figure"],
    "high resolution image for a journal": ["Publication figure", "SaveScreenshot"],
    "make the background white": ["White background"],
    "png without background": ["Transparent background"],
    "two viewports with the same camera": ["Linked views", "AddCameraLink"],
    "split screen comparison": ["Linked views", "layout.Split"],
    "opacity curve for volume": ["Volume rendering", "GetOpacityTransferFunction"],
    "where do streamlines start": ["Seeding stream", "StreamTracer"],
    "velocity vectors too long": ["Arrows for", "Glyph"],
    "rotating 360 degree video": ["Orbit the camera"],
    "timestamp on each frame": ["Animate the time", "AnnotateTime"],
    "jump to the final timestep": ["Go to a time", "GoToLast"],
    "pressure history at a sensor": ["Plot a value over time", "PlotDataOverTime"],
    "temperature profile graph": ["Plot a profile", "PlotOverLine"],
    "lock colorbar limits": ["Color map with", "RescaleTransferFunction"],
    "log colors": ["Logarithmic color", "UseLogScale"],
    "horizontal colorbar at the bottom": ["Place and style"],
    "look from above without perspective": ["Slice seen", "CameraParallelProjection"],
    "see through the outer wall": ["Isosurface inside", "display.Opacity"],
    "isolines": ["Contour"],
    "exaggerate deformation": ["Deformed shape", "WarpByVector"],
    "particles from csv": ["Points from a table", "TableToPoints"],
    "add a caption": ["Title and axes", "Text"],
    "get data into numpy": ["Values in NumPy", "Fetch"],
    "merge blocks into one mesh": ["MergeBlocks"],
    "surface normals": ["SurfaceNormals", "GenerateSurfaceNormals"],
    "area of each cell": ["CellSize"],
    "q criterion": ["Gradient", "Vortices"],
    "sharp edges of a surface": ["FeatureEdges"],
    "interpolate one mesh onto another": ["ResampleWithDataset"],
    "random subset of points": ["MaskPoints"],
    "revolve a 2d profile around an axis": ["RotationalExtrusion"],
    "remove duplicate points": ["Clean"],
    "write an stl file": ["STLWriter", "PSTLWriter", "SaveData"],
    "open an openfoam case": ["OpenFOAMReader"],
    "mesh element quality": ["MeshQuality"],
    "thicker lines": ["display.LineWidth"],
    "hide the little xyz triad": ["view.OrientationAxesVisibility"],
    "rename an array": ["RenameArrays"],
    "trace particles through unsteady flow": ["ParticleTracer", "ParticlePath"],
}


@pytest.mark.parametrize("code", MISTAKES)
def test_mistake_is_named_with_the_choices(wire, code):
    assert wire.run(DATA)["hints"] == []
    hints = " ".join(wire.attempt(code)["hints"])
    for part in MISTAKES[code]:
        assert part in hints


@pytest.mark.core
def test_sound_work_brings_no_hint_or_message(wire):
    result = wire.run(
        DATA
        + """Show(Tube(Line(Point2=[9, 9, 0]))); t = Threshold(r, LowerThreshold=0); t.LowerThreshold = 0
chart = CreateView('XYChartView'); AssignViewToLayout(chart)
Show(PlotOverLine(r), chart).SeriesVisibility = ['Temp']"""
    )
    assert result["hints"] == [] and result["messages"] == []
    assert wire.call("inspect_pipeline")["views"][1]["shows"] == ['PlotOverLine1 with the series ["Temp"]']


@pytest.mark.core
def test_vtk_messages_are_folded(wire):
    [message] = wire.run("for _ in range(3): servermanager.vtkSMPropertyHelper(GetActiveView().SMProxy, 'Nope')")[
        "messages"
    ]
    assert message["count"] == 3 and "Nope" in message["text"]


def test_messages_that_differ_in_their_numbers_fold(wire):
    code = "for i in range(3): servermanager.vtkSMPropertyHelper(GetActiveView().SMProxy, f'Nope{i}')"
    assert [message["count"] for message in wire.run(code)["messages"]] == [3]


@pytest.mark.core
def test_third_time_of_an_error_names_the_last_good_step(wire):
    good = wire.run("s = Sphere()")
    assert [bool(wire.attempt("1 / 0")["hints"]) for _ in range(2)] == [False, False]
    assert f"last good step is step {good['entry_id']}" in wire.attempt("1 / 0")["hints"][0]


def test_going_back_and_forth_is_a_circle(wire):
    wire.run("s = Sphere()")
    assert "in this state 3 times" in [wire.run(f"s.Radius = {radius}") for radius in (1, 2, 1, 2, 1)][-1]["hints"][0]


def test_sweep_and_undo_are_no_circles(wire):
    wire.run("s = Sphere()")
    results = [wire.run(f"s.Radius = {radius}") for radius in (1, 2, 1, 3, 1, 4, 1)]
    results += [result for radius in (7, 8, 9) for result in (wire.run(f"s.Radius = {radius}"), wire.call("undo"))]
    assert not any(result.get("hints") for result in results)


def change_texts(result):
    return [change["text"] for change in result["changes"]]


def test_changes_list_what_was_set_on_a_new_proxy(wire):
    coloring = "ColorBy(d, ('POINTS', 'Temp')); d.LookupTable.RescaleTransferFunction(1, 300)"
    texts = change_texts(wire.run(DATA + coloring))
    assert {"Calculator1.Function = RTData", "Calculator1 display.ColorArrayName = Temp"} <= set(texts)
    assert any(text.startswith("Temp color map") and text.endswith("over [1, 300]") for text in texts)
    assert len(texts) < 10


def test_changes_name_a_preset(wire):
    wire.run(DATA + "ColorBy(d, ('POINTS', 'Temp'))")
    texts = change_texts(wire.run("d.LookupTable.ApplyPreset('Black-Body Radiation', True)"))
    assert texts[0].startswith("Temp color map.preset ") and texts[0].endswith("→ Black-Body Radiation")


@pytest.mark.core
def test_changes_use_the_names_that_python_takes(wire):
    wire.run(DATA + "ColorBy(d, ('POINTS', 'Temp')); bar = GetScalarBar(d.LookupTable, GetActiveView())")
    assert change_texts(wire.run("bar.ScalarBarLength = 0.5"))[0] == "Temp legend.ScalarBarLength 0.33 → 0.5"


@pytest.mark.core
def test_inspection(paraview, wire):
    wire.run(
        DATA
        + "s = Slice(r); s.SliceType.Origin = [1, 2, 3]; g = Gradient(r); ColorBy(d, ('POINTS', 'Temp')); TimeSource()"
    )
    paraview.by_hand("runs = oracle.count_runs(FindSource('Gradient1'))")
    overview = wire.call("inspect_pipeline")
    _, calculator, cut, gradient, timed = overview["sources"]
    assert calculator["properties"] == {"Function": "RTData", "ResultArrayName": "Temp"} and calculator["inputs"] == [
        "Wavelet1"
    ]
    assert calculator["outputs"][0]["points"] == 9261 and calculator["outputs"][0]["arrays"]["points"]["Temp"] == [
        37.3531,
        276.829,
    ]
    assert calculator["representation"]["color_by"] == ["POINTS", "Temp"]
    assert cut["properties"]["SliceType"] == {"type": "Plane", "Origin": [1, 2, 3], "Normal": [1, 0, 0]}
    assert (
        gradient["outputs"] == [{"computed": False}]
        and gradient["representation"] is None
        and timed["time_steps"][0] == 0
    )
    assert overview["views"][0]["shows"] == ["Calculator1 by Temp"] and overview["active"]["source"] == "TimeSource1"
    assert "ComputeVorticity" in wire.call("inspect_pipeline", source="Gradient1")["sources"][0]["properties"]
    assert paraview.by_hand("runs") == []


def test_inspection_stays_small(wire, mcp):
    wire.run(
        "w = Wavelet(); Show(w)\nfor i in range(9): s = Slice(w, SliceOffsetValues=[i]); "
        "ColorBy(Show(s), ('POINTS', 'RTData'))"
    )
    assert len(mcp.text("get_pipeline_info").encode()) < 6000
    wire.run("for i in range(190): Sphere(Radius=i + 1).UpdatePipeline()")
    text = mcp.call("get_pipeline_info")["content"][0]["text"]
    assert (
        len(text.encode()) < 25_000
        and len(json.loads(text)["sources"]) == 200
        and "oldest" in json.loads(text)["left_out"]
    )


def test_array_statistics(wire):
    wire.run(DATA)
    expected = json.loads(
        wire.value(
            "import numpy; "
            "numpy.percentile(servermanager.Fetch(r).GetPointData().GetArray('Temp'), [5, 50, 95]).tolist()"
        )
    )
    found = wire.call("array_statistics", array="Temp", bins=4)
    assert [found["percentiles"][key] for key in ("05", "50", "95")] == pytest.approx(expected, abs=0.2)
    assert sum(found["bin_counts"]) == 9261 and len(found["bin_edges"]) == 5
    assert wire.sources() == ["Wavelet1", "Calculator1"] and wire.run("pass")["notices"] == []
    with pytest.raises(WireError, match="Did you mean 'Temp'"):
        wire.call("array_statistics", array="temp")


def red_share(result):
    pixels = list(image(result).getdata())
    return sum(r > 150 and g < 60 and b < 60 for r, g, b in pixels) / len(pixels)


@pytest.mark.core
def test_screenshots(paraview, wire):
    def shot(**params):
        return wire.call("capture_screenshot", **{"width": 320, "height": 200} | params)

    wire.run("v = GetActiveView(); s = Sphere(); Show(s).DiffuseColor = [1, 0, 0]; ResetCamera()")
    plain = shot()
    assert image(plain).size == (320, 200) and red_share(plain) > 0.02
    wire.run("Clip(s)")
    until(lambda: shot(widgets=True)["image_data"] != plain["image_data"])
    assert shot()["image_data"] == plain["image_data"]

    wire.run(
        """back = CreateView('RenderView'); AssignViewToLayout(back, CreateLayout('Back'))
Show(s, back).DiffuseColor = [1, 0, 0]; ResetCamera(back)
table = CreateView('SpreadSheetView'); AssignViewToLayout(table, CreateLayout('Table')); Show(s, table)
SetActiveView(v)"""
    )
    assert red_share(shot(view="RenderView2")) > 0.02 and red_share(shot(view="Back")) > 0.02
    assert len(set(image(shot(view="SpreadSheetView1", width=900, height=900)).getdata())) > 50
    assert red_share(shot(view="window", width=1600, height=1000)) > 0.005
    assert wire.call("inspect_pipeline")["active"]["view"] == "RenderView1"

    paraview.ui("invoke", "", slot="showMinimized")
    until(lambda: paraview.get("", "minimized"))
    assert red_share(shot(view="layout")) > 0.02
    paraview.ui("invoke", "", slot="showNormal")
    wire.run("for view in GetViews(): Delete(view)")
    with pytest.raises(WireError, match="SCREENSHOT_ERROR: there is no view"):
        shot()


def test_pictures_and_text_fit_the_hosts(mcp):
    result = mcp.call(
        "execute_paraview_code",
        screenshot=True,
        code="""d = Show(PointSource(NumberOfPoints=200000, Radius=1))
r = RandomVectors(); ColorBy(Show(r), ('POINTS', 'BrownianVectors')); ResetCamera(); print('x' * 900000); 1 / 0""",
    )
    assert result["isError"] and len(result["text"].encode()) < 25_000 and "ZeroDivisionError" in result["text"]
    assert image(result["content"][1]).size == (640, 400)
    picture = mcp.call("get_screenshot", width=4000, height=3000)["content"][1]
    assert len(picture["data"]) <= 700_000 and max(image(picture).size) <= 2000


@pytest.mark.core
def test_search_finds_the_right_entry(wire):
    found = {
        query: [entry["name"] for entry in wire.call("search_docs", query=query, limit=3)["results"]]
        for query in QUERIES
    }
    missed = {
        query: names
        for query, names in found.items()
        if not any(name.split(" (")[0].removesuffix("Filter") == QUERIES[query] for name in names)
    }
    print(f"{len(QUERIES) - len(missed)} of {len(QUERIES)} in the first three; missed: {missed}")
    assert len(QUERIES) == 40 and len(missed) <= 4


@pytest.mark.parametrize("name", ["loose", "tuned", "untuned"])
def test_search_answers_most_questions_in_the_first_three(wire, name):
    queries = QUERY_SETS[name]

    def is_answered(query):
        names = [entry["name"] for entry in wire.call("search_docs", query=query, limit=3)["results"]]
        return any(answer in name for name in names for answer in queries[query])

    missed = [query for query in queries if not is_answered(query)]
    print(f"{len(queries) - len(missed)} of {len(queries)} in the first three; missed: {missed}")
    assert len(queries) == 40 and len(missed) <= 6


@pytest.mark.parametrize(
    "query, name",
    [
        ("lift and drag", "Lift and drag"),
        ("publication figure dpi", "Publication figure at a given dpi"),
        ("mass flow rate", "Flow rate through a plane"),
        ("von mises stress", "Von Mises and principal stress"),
        ("difference between two runs", "Difference between two runs"),
    ],
)
def test_example_wins_an_analysis_question(wire, query, name):
    assert wire.call("search_docs", query=query)["results"][0]["name"] == name


def test_best_match_comes_with_defaults_and_choices(wire):
    details = wire.call("search_docs", query="Glyph")["results"][0]["details"]
    assert "ScaleFactor = 1" in details and "Every Nth Point" in details


def test_query_is_never_taken_for_search_syntax(wire):
    assert wire.call("search_docs", query='") OR NEAR(* sphere')["results"]


def test_method_comes_with_its_signature(wire):
    [method] = wire.call("search_docs", query="layout.SplitHorizontal", limit=1)["results"]
    assert "(location:int, fraction:float)" in method["details"]


def test_search_knows_plugins(wire, tmp_path):
    plugin = tmp_path / "plugin.xml"
    plugin.write_text(
        """<ServerManagerConfiguration><ProxyGroup name="sources"><SourceProxy name="Marble" class="vtkSphereSource">
<Documentation>Makes a glass bauble.</Documentation></SourceProxy></ProxyGroup></ServerManagerConfiguration>"""
    )
    wire.run(f"LoadPlugin({str(plugin)!r}, ns=globals())")
    assert wire.call("search_docs", query="bauble")["results"][0]["name"] == "Marble"


def test_open_data_finds_the_files_that_are_meant(paraview, wire, mcp):
    folder = paraview.home.parent / "home-user" / "données 1"
    folder.mkdir(exist_ok=True)
    wire.run(
        f"s = Sphere()\nfor n in (1, 2, 10): s.Radius = n; SaveData({str(folder)!r} + f'/ball_{{n}}.vtp', s)\nDelete(s)"
    )
    (folder / "BALL.VTP").write_bytes((folder / "ball_1.vtp").read_bytes())
    assert '"points":50' in mcp.text("open_data", path="~/données 1/BALL.VTP")
    for params in ({"path": str(folder / "ball_*.vtp")}, {"path": str(folder / "ball_2.vtp"), "series": True}):
        source = wire.call("open_data", **params)["source"]
        assert source["time_steps"] == [0, 1, 2] and source["properties"]["FileName"][2].endswith("ball_10.vtp")
    assert "did you mean ball_1.vtp" in mcp.call("open_data", path=str(folder / "bal_1.vtp"))["text"]


def test_file_of_no_known_format_is_named(mcp, tmp_path):
    (tmp_path / "x.qqq").write_text("?")
    assert "no reader" in mcp.call("open_data", path=str(tmp_path / "x.qqq"))["text"]


@pytest.mark.core
def test_messy_table_reads_like_a_clean_one_and_restores(wire, tmp_path):
    (tmp_path / "clean.csv").write_text("x,T °C\n1.5,20\n2.25,1200.5\n")
    (tmp_path / "messy.CSV").write_bytes("\ufeffRun 7\r\n\r\nx;T °C\r\n1,5;20\r\n;\r\n2,25;1.200,5\r\n".encode())
    (tmp_path / "unclear.csv").write_text("x;y\n1,234;2\n")
    clean, messy = (wire.call("open_data", path=str(tmp_path / name)) for name in ("clean.csv", "messy.CSV"))
    assert messy["source"]["outputs"] == clean["source"]["outputs"]
    assert clean["source"]["outputs"][0]["arrays"]["rows"] == {"x": [1.5, 2.25], "T °C": [20, 1200.5]}
    wire.run("ResetSession()")
    wire.restore(messy, "after")
    assert (
        wire.value("t = FindSource('messy.CSV'); t.UpdatePipeline(); t.GetDataInformation().GetNumberOfRows()") == "2"
    )
    with pytest.raises(WireError, match="line 2 has 1,234.*set decimal"):
        wire.call("open_data", path=str(tmp_path / "unclear.csv"))


@pytest.mark.core
def test_history_tools(wire, mcp):
    first = wire.run("s = Sphere()", title="A ball")["entry_id"]
    second = wire.run("s.Radius = 2; print('grown')")["entry_id"]
    assert "A ball" not in mcp.text("get_history", query="GROWN") and "s.Radius = 2" in mcp.text(
        "get_history", step=second
    )
    assert mcp.text("compare_steps", **{"from": first, "to": second}) == "Sphere1.Radius 0.5 → 2"
    assert "Sphere1.Radius 2 → 0.5" in mcp.text("restore", action="undo")
    assert f"#{second}" in mcp.text("get_history", scope="branches")
    assert "(exact)" in mcp.text("restore", action="after", step=second)
    assert "takes: code" in mcp.call("execute_paraview_code", cod="1")["text"]
