"""Figures for a paper, and the findings about saved files."""

import pathlib
import re
import shutil

import numpy
import pytest
from harness import SOURCE, ParaView, image, pvserver
from PIL import Image

START = """import matplotlib.pyplot as plt
v = GetActiveViewOrCreate('RenderView')
field = Calculator(Wavelet(WholeExtent=[0, 40, 0, 20, 0, 0]), ResultArrayName='T', Function='coordsX'); d = Show(field)
ColorBy(d, ('POINTS', 'T')); d.SetScalarBarVisibility(v, True); ResetCamera(); lut = GetColorTransferFunction('T')
bar = GetScalarBar(lut, v)
"""
SOLID = "Hide(field); bar.Visibility = 0; v.InteractionMode = '3D'; v.CameraParallelProjection = 0\n"
FIGURES = dict(re.findall(r"^## (.*?)\n.*?```python\n(.*?)```", (SOURCE / "docs/figures.md").read_text(), re.M | re.S))


@pytest.fixture
def folder(wire, tmp_path):
    wire.run(f"import os; before = os.getcwd(); os.chdir({str(tmp_path)!r})\n" + START)
    yield tmp_path
    wire.run("os.chdir(before); plt.close('all')")


def pixels(path):
    return numpy.asarray(Image.open(path).convert("RGB"), int)


@pytest.mark.core
def test_figure_has_its_exact_width_and_dpi(wire, folder):
    wire.run("post.figure('a.png', v, width_mm=85, dpi=300)")
    picture = Image.open(folder / "a.png")
    assert picture.width == 1004 and picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_pdf_has_its_exact_width_and_a_preview(wire, folder):
    [preview] = wire.run("post.figure('a.pdf', v, width_mm=170); None")["images"]
    width = float(re.search(rb"MediaBox \[ 0 0 ([\d.]+)", (folder / "a.pdf").read_bytes())[1])
    assert width / 72 * 25.4 == pytest.approx(170) and preview["path"].endswith("a.pdf") and image(preview).width > 300


def test_svg_has_letters_and_one_legend_as_text_in_true_points(wire, folder):
    wire.run("post.figure('a.svg', [v, v], width_mm=170, font_pt=7)")
    texts = re.findall(r"<text[^>]*?([\d.]+)px[^>]*>([^<]*)<", (folder / "a.svg").read_text())
    words = [word for _, word in texts]
    assert {size for size, _ in texts} == {"7"} and [words.count(word) for word in ("(a)", "(b)", "T")] == [1, 1, 1]


@pytest.mark.core
@pytest.mark.parametrize("turn", ["", "GetActiveCamera().Azimuth(180)", "GetActiveCamera().Roll(90)"])
def test_color_at_a_coordinate_is_the_legends_for_its_value(wire, folder, turn):
    code = f"""{turn}
figure, axes = plt.subplots(figsize=(3, 3), dpi=150); panel = post.draw(v, axes); figure.savefig('a.png')
places = [axes.transData.transform(panel.project([x, 7, 0])) for x in (3, 17, 33)]
colors = panel.to_rgba([3, 17, 33], bytes=True)[:, :3].tolist()
[[int(450 - y), int(x), *color] for (x, y), color in zip(places, colors)]"""
    for row, column, *color in eval(wire.value(code)):
        assert pixels(folder / "a.png")[row, column] == pytest.approx(color, abs=6)


def test_deep_2d_case_gets_coordinates_and_its_units(wire, folder):
    case = shutil.copytree(SOURCE / "tests/fixtures/runs/step", folder / "case")
    code = f"""Hide(field); deep = Transform(post.open({str(case)!r})); deep.Transform.Scale = [1, 1, 100]
ColorBy(Show(deep), ('CELLS', 'p')); v.CameraParallelProjection = 0; ResetCamera()
has_axes = post.figure('a.png', v).axes[0].axison; Hide(deep); ColorBy(Show(deep.Input), ('CELLS', 'p')); ResetCamera()
has_axes, post.figure('a.png', v).panels[0].label"""
    assert wire.value(code) == "(True, 'p (m^2/s^2)')"


def test_marked_point_lies_on_its_object_in_perspective(wire, folder):
    code = """Show(Box(XLength=9)); ball = Show(Sphere(Center=[5, 3, 2], Radius=0.3)); ball.DiffuseColor = [1, 0, 0]
v.CameraPosition = [9, 7, 20]; v.CameraFocalPoint = [0, 0, 0]
figure, axes = plt.subplots(figsize=(3, 3), dpi=150); panel = post.draw(v, axes); figure.savefig('a.png')
axes.transData.transform(panel.project([5, 3, 2])).tolist()"""
    x, y = eval(wire.value(SOLID + code))
    red, green, _ = pixels(folder / "a.png").transpose(2, 0, 1)
    assert numpy.mean((red > green + 40).nonzero(), axis=1) == pytest.approx([450 - y, x], abs=2)


@pytest.mark.parametrize("x, y", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_label_of_a_mark_goes_where_nothing_is_drawn(wire, folder, x, y):
    code = f"""Show(Box(XLength=9, ZLength=0.1)); Show(Box(YLength=9, ZLength=0.1))
v.CameraPosition = [0, 0, 40]; v.CameraFocalPoint = [0, 0, 0]
figure, axes = plt.subplots(figsize=(3, 3))
post.draw(v, axes).mark([{0.5 * x}, {0.5 * y}, 0], 'Corner').xyann"""
    assert numpy.sign(eval(wire.value(SOLID + code))).tolist() == [x, y]


def test_lines_keep_their_width_at_any_dpi(wire, folder):
    wire.run(SOLID + "Show(Line(Point1=[0, 10, 0], Point2=[40, 10, 0])).LineWidth = 4")
    for dpi in (100, 400):
        wire.run(f"page = post.figure('a.png', v, dpi={dpi})")
        inked = float(wire.value("float((255 - page.axes[0].images[0].get_array()[:, 50, 0]).sum() / 255)"))
        assert inked / dpi * 72 == pytest.approx(3, rel=0.2)


def test_panel_shows_the_view_as_it_was_at_its_call(wire, folder):
    code = """figure, axes = plt.subplots(1, 2, figsize=(4, 2), dpi=100); post.draw(v, axes[0])
field.Function = '40 - coordsX'; post.draw(v, axes[1]); figure.savefig('a.png', dpi=700)
[[int(part) for part in one.images[0].get_array()[99, 9]] for one in axes]"""
    (red, _, blue), (later_red, _, later_blue) = eval(wire.value(code))
    assert red < blue and later_red > later_blue


@pytest.mark.core
def test_drawing_leaves_the_scene_and_the_window(paraview, wire, folder):
    wire.run("Show(Slice(field)); Render()")
    before = paraview.by_hand("oracle.state()"), wire.call("capture_screenshot", width=300, height=300)["image_data"]
    assert wire.run("post.figure('a.png', v, width_mm=170)")["changes"] == []
    assert (
        paraview.by_hand("oracle.state()"),
        wire.call("capture_screenshot", width=300, height=300)["image_data"],
    ) == before


@pytest.mark.parametrize(
    "edit, question, answer",
    [
        (
            "lut.RescaleTransferFunction(1, 40); lut.MapControlPointsToLogSpace(); lut.UseLogScale = 1",
            "bar.ax.get_yscale()",
            "log",
        ),
        ("lut.NumberOfTableValues = 5", "panel.cmap.N", 5),
        (
            "lut.UseAboveRangeColor = 1; lut.AboveRangeColor = [0, 1, 0]",
            "bar.extend, float(panel.to_rgba(99)[1])",
            ("max", 1.0),
        ),
        (
            "lut.InterpretValuesAsCategories = 1; lut.Annotations = ['1', 'steel', '2', 'air']",
            "[label.get_text() for label in bar.ax.get_yticklabels()]",
            ["steel", "air"],
        ),
    ],
)
def test_colorbar_is_of_the_maps_kind(wire, folder, edit, question, answer):
    code = f"{edit}\nfigure, axes = plt.subplots(); panel = post.draw(v, axes); bar = figure.colorbar(panel)"
    assert wire.value(f"{code}; figure.draw_without_rendering(); {question}") == repr(answer)


@pytest.mark.core
def test_chart_is_redrawn_as_lines(wire, folder):
    code = """c = CreateView('XYChartView'); AssignViewToLayout(c); c.LeftAxisTitle = 'T (K)'
Show(PlotOverLine(field, Point1=[10, 5, 0], Point2=[30, 5, 0]), c).SeriesVisibility = ['T']
[axes] = post.figure('a.svg', c).axes; [line] = axes.lines
axes.get_ylabel(), line.get_xydata()[[0, -1]].round(4).tolist()"""
    assert (
        wire.value(code) == "('T (K)', [[0.0, 10.0], [20.0, 30.0]])" and "<image" not in (folder / "a.svg").read_text()
    )


@pytest.mark.core
def test_figure_is_made_headless_from_a_server(home, tmp_path):
    with pvserver(home) as (port, _), ParaView(home, "--headless") as paraview:
        wire = paraview.connect()
        wire.run(f"Connect('127.0.0.1', {port})")
        wire.run(START + SOLID + "Show(Contour(Wavelet(), ContourBy='RTData', Isosurfaces=[150]))")
        wire.run("v.CameraPosition = [9, 9, 90]; ResetCamera()")
        wire.run(f"post.figure('{tmp_path}/a.png', v)")
        assert (pixels(tmp_path / "a.png").min(axis=2) < 240).mean() > 0.3


SHOT = "SaveScreenshot('a.png', v, ImageResolution=[1800, 1200]{})"
PLOT = (
    "figure, axes = plt.subplots(figsize=(3, 2), layout='constrained'); axes.plot([0, 1], label='T'); {}; "
    "figure.savefig('a.pdf')"
)
OUTLIERS = (
    "field.Function = 'coordsX + 4000 * (coordsX > 39) * (coordsY > 19)'; field.UpdatePipeline(); "
    "lut.RescaleTransferFunction(0, 4040)\n"
)
DEFECTS = {
    "title cut off in a narrow file": (
        "Show(Text(Text='Temperature in the channel')); SaveScreenshot('a.png', v, ImageResolution=[150, 400])",
        "text_cut_off",
    ),
    "title over tick labels": (
        "v.AxesGrid.Visibility = 1; t = Show(Text(Text='Flow')); t.WindowLocation = 'Upper Center'; "
        "v.CameraParallelProjection = 1; v.CameraParallelScale = 11; " + SHOT.format(""),
        "text_overlap",
    ),
    "legend over the data": (
        "v.CameraParallelProjection = 1; v.CameraParallelScale = 9; " + SHOT.format(""),
        "legend_over_data",
    ),
    "axes grid that does not scale": ("v.AxesGrid.Visibility = 1; " + SHOT.format(""), "text_too_small"),
    "character that the font lacks": ("bar.Title = 'ρ'; " + SHOT.format(""), "missing_character"),
    "white text under a white palette": (
        "Show(Text(Text='Flow')).Color = [0.99, 0.99, 0.99]; "
        + SHOT.format(", OverrideColorPalette='WhiteBackground'"),
        "low_contrast",
    ),
    "outliers": (OUTLIERS + "post.figure('a.png', v)", "color_range"),
    "clipped range": ("lut.RescaleTransferFunction(0, 15); post.figure('a.png', v)", "range_clips"),
    "marker that is buried only while saving": (
        SOLID
        + "Show(Box(XLength=9, YLength=9, ZLength=9)); s = Sphere(); Show(s); ResetCamera(); "
        + "SaveScreenshot('a.png', v); Hide(s)",
        "covered",
    ),
    "buried marker in a large file": (
        SOLID + "Show(Box(XLength=9, YLength=9, ZLength=9)); Show(Sphere()); ResetCamera(); " + SHOT.format(""),
        "covered",
    ),
    "animation": ("bar.Title = 'ρ'; SaveAnimation('a.png', v, FrameWindow=[0, 1])", "missing_character"),
    "export that is a bitmap": ("ExportView('a.svg', view=v)", "bitmap"),
    "plot with a title cut off": (
        PLOT.format("axes.set_title('A title that is far too long for so small a figure')"),
        "text_cut_off",
    ),
    "plot with a text over a tick label": (
        PLOT.format("axes.text(0.5, -0.13, 'Time', ha='center', transform=axes.transAxes)"),
        "text_overlap",
    ),
    "plot with tiny text": (PLOT.format("axes.set_xlabel('x', fontsize=4)"), "text_too_small"),
    "plot with a missing character": (PLOT.format("axes.set_xlabel('温')"), "missing_character"),
    "plot with a legend over its line": (PLOT.format("axes.legend(loc='center')"), "legend_over_data"),
    "plot with white text": (PLOT.format("axes.set_xlabel('x', color='white')"), "low_contrast"),
}
GOOD = {
    "screenshot for print": "GetActiveCamera().Zoom(0.55); " + SHOT.format(", OverrideColorPalette='WhiteBackground'"),
    "dark text for a white palette": "GetActiveCamera().Zoom(0.55); Show(Text(Text='Flow, 20 °C')).Color = [0.3] * 3; "
    + SHOT.format(", OverrideColorPalette='WhiteBackground'"),
    "transparent screenshot": "GetActiveCamera().Zoom(0.55); " + SHOT.format(", TransparentBackground=1"),
    "grid whose hidden labels are pale": "g = v.AxesGrid; g.Visibility = 1; g.ZLabelColor = g.ZTitleColor = "
    "list(v.GetRenderer().GetBackground()); Render()",
    "clean-up": "Hide(field); bar.Visibility = 0; Render()",
    "figure": "post.figure('a.pdf', [v, v], width_mm=170, titles=['Before', 'After'])",
    "marked range": "lut.RescaleTransferFunction(0, 15); lut.UseAboveRangeColor = 1; post.figure('a.png', v)",
    "plot": PLOT.format("axes.legend(); axes.set(xlabel='t (s)', ylabel='ρ (kg/m³)', title='Density')"),
    "tight plot": "plt.figure(figsize=(2, 1)); plt.plot([0, 1]); plt.xlabel('t'); plt.savefig('a.png', "
    "bbox_inches='tight')",
}


@pytest.mark.core("font lacks", "does not scale", "white palette", "its line")
@pytest.mark.parametrize("name", DEFECTS)
def test_defect_of_a_saved_file_is_found(wire, folder, name):
    code, rule = DEFECTS[name]
    result = wire.run(code)
    assert rule in [finding["rule"] for finding in result.get("finding_details", [])], result["hints"]


@pytest.mark.core("for print", "figure")
@pytest.mark.parametrize("name", GOOD)
def test_good_figure_gets_no_hint(wire, folder, name):
    assert wire.run(GOOD[name])["hints"] == []


def test_first_save_of_a_chart_equals_the_second(wire, folder):
    code = """c = CreateView('XYChartView'); AssignViewToLayout(c); Show(PlotOverLine(field), c)
for name in 'ab': SaveScreenshot(name + '.png', c, ImageResolution=[600, 400])"""
    wire.run(code)
    assert (pixels(folder / "a.png") == pixels(folder / "b.png")).all()


@pytest.mark.parametrize(
    "code, cause",
    [
        ("Calculator(PointDatatoCellData(field), AttributeType='Point Data', Function='sqrt(T)')", "T is cell data"),
        ("Calculator(field, Function='T**2')", "written with ^"),
        (
            "Calculator(Calculator(field, ResultArrayName='wall T', Function='T'), Function='2 * wall T')",
            "double quotes",
        ),
    ],
)
def test_calculator_that_fails_gets_its_cause_and_a_mend(wire, folder, code, cause):
    [finding] = wire.run(f"c = {code}; Contour(c, ContourBy=['POINTS', 'Result']).UpdatePipeline()")["finding_details"]
    assert cause in finding["text"]
    assert wire.value(finding["mend"] + "; post.statistics(c, 'Result')['count'] > 0") == "True"


@pytest.mark.parametrize("title", FIGURES)
def test_figure_of_the_docs_is_made_without_a_hint(wire, tmp_path, title):
    wire.run(f"import os; before = os.getcwd(); os.chdir({str(tmp_path)!r})")
    result = wire.attempt(FIGURES[title])
    wire.run("os.chdir(before)")
    assert (result["error"], result["hints"], result["messages"]) == (None, [], [])
    assert [pathlib.Path(file["path"]).suffix for file in result["files"]] == [".png"]


def test_panel_is_drawn_on_the_background_of_its_axes(wire):
    wire.run(
        """import matplotlib.pyplot as plt
Show(Sphere()); ResetCamera(); GetActiveView().CameraParallelProjection = 1
figure, axes = plt.subplots(); axes.set_facecolor('black'); post.draw(GetActiveView(), axes); plt.close(figure)"""
    )
    assert wire.value("axes.images[0].get_array()[0, 0, :3].tolist()") == "[0, 0, 0]"


def test_label_keeps_clear_of_the_ticks(wire, tmp_path):
    wire.run(
        f"""Show(Plane(Origin=[0, 0, 0], Point1=[20, 0, 0], Point2=[0, 1, 0])); ResetCamera()
page = post.figure('{tmp_path}/a.png', GetActiveView(), width_mm=85)
label = page.panels[0].mark([10, 0.1, 0], 'the peak')"""
    )
    assert wire.value("label.xyann[1] > 0") == "True"
