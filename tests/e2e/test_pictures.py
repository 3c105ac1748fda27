"""Screenshots, thumbnails, and the copies of what a step has made."""

import io
import pathlib
import re
import sqlite3

import pytest
from harness import SOURCE, ParaView, image
from PIL import Image, ImageChops, ImageStat

RED_BALL = "s = Sphere(); d = Show(s); d.DiffuseColor = [1, 0, 0]; ResetCamera()\n"
EXAMPLES = re.findall("^## (.*)", (SOURCE / "docs/examples.md").read_text(), re.MULTILINE)


def share(picture, is_meant):
    pixels = list(picture.getdata())
    return sum(is_meant(*pixel) for pixel in pixels) / len(pixels)


def is_red(r, g, b):
    return r > 120 and g < 60 and b < 60


@pytest.fixture
def folder(wire, tmp_path):
    """The working directory of the steps."""
    before = wire.value(f"import os; before = os.getcwd(); os.chdir({str(tmp_path)!r}); before")
    yield tmp_path
    wire.run(f"import os; os.chdir({before})")


@pytest.mark.core
def test_saved_screenshot_comes_back_as_a_small_copy(wire, folder):
    result = wire.run(RED_BALL + "SaveScreenshot('a.png', ImageResolution=[1200, 600])")
    [copy] = result["images"]
    assert copy["path"] == str(folder / "a.png") and image(copy).size == (640, 320)
    assert share(image(copy), is_red) > 0.02
    assert result["value"] is None


@pytest.mark.parametrize(
    "code",
    [
        "import matplotlib.pyplot as plt; f = plt.figure(facecolor='red'); f.savefig('a.jpg'); plt.close(f)",
        "import matplotlib.pyplot as plt; f = plt.figure(facecolor='red'); plt.close(f); f",
        "import PIL.Image; PIL.Image.new('RGB', (30, 20), 'red')",
        "import numpy; numpy.full((20, 30, 3), (255, 0, 0), 'uint8')",
    ],
)
@pytest.mark.core
def test_figure_made_in_python_comes_back(wire, folder, code):
    [copy] = wire.run(code)["images"]
    assert share(image(copy), is_red) > 0.9


def test_file_that_is_only_named_like_a_picture_is_left_out(wire, folder):
    assert "images" not in wire.run("open('a.png', 'w').write('no picture')")


@pytest.mark.parametrize("name", ["a.png", "a.ogv"])
def test_animation_comes_back_as_one_sheet(wire, folder, name):
    code = f"GetAnimationScene().NumberOfFrames = 12; SaveAnimation({name!r}, ImageResolution=[160, 120])"
    [sheet] = wire.run(RED_BALL + code)["images"]
    assert sheet["frames"] >= 6 and image(sheet).width > 3 * 160 and share(image(sheet), is_red) > 0.02


def test_agent_gets_frames_summed_up_with_their_sheet(wire, mcp, folder):
    code = "GetAnimationScene().NumberOfFrames = 12; SaveAnimation('a.png', ImageResolution=[80, 60])"
    result = mcp.call("execute_paraview_code", code=RED_BALL + code)
    assert f"created {folder}/a.0000.png … a.0011.png (12 files)" in result["text"]
    assert [part["type"] for part in result["content"]].count("image") == 1


@pytest.mark.parametrize("size", [(1600, 900), (300, 200)])
def test_screenshot_of_a_narrow_view_looks_like_it(wire, folder, size):
    wire.run(RED_BALL + "Show(Text(Text='Title')); GetLayout().SetSize(200, 400); SaveScreenshot('own.png')")
    picture = image(wire.call("capture_screenshot", width=size[0], height=size[1]))
    own = Image.open(folder / "own.png").convert("RGB")
    left = (size[0] - size[1] // 2) // 2
    middle = picture.crop((left, 0, left + size[1] // 2, size[1])).resize((50, 100))
    assert picture.size == size and max(ImageStat.Stat(ImageChops.difference(middle, own.resize((50, 100)))).mean) < 3


@pytest.mark.core
def test_angles_show_each_side_and_leave_the_camera(wire):
    wire.run(RED_BALL + "Show(Box(Center=[0, 0, 1], XLength=1.2, YLength=1.2, ZLength=0.1)); ResetCamera()")
    before = wire.call("capture_screenshot", width=100, height=100)["image_data"]
    sheet = image(wire.call("capture_screenshot", width=600, height=600, angles=True, padded=False))
    width, height = sheet.width // 3, sheet.height // 2
    tiles = [sheet.crop((x * width, y * height, (x + 1) * width, (y + 1) * height)) for y in (0, 1) for x in range(3)]
    assert [share(tile, is_red) > 0.01 for tile in tiles] == [True, True, False, True, True, True]
    assert wire.run("Render()")["changes"] == []
    assert wire.call("capture_screenshot", width=100, height=100)["image_data"] == before


def test_each_step_of_a_quick_run_has_its_own_thumbnail(paraview, wire):
    wire.run(RED_BALL)
    colors = [[0, 1, 0], [0, 0, 1], [1, 0, 0]] * 2
    requests = [wire.send("execute_python", code=f"d.DiffuseColor = {color}") for color in colors]
    steps = [wire.result(request)["entry_id"] for request in requests]
    with sqlite3.connect(paraview.home / "history.db") as database:
        for step, color in zip(steps, colors):
            query = "SELECT data FROM pictures WHERE id = (SELECT picture FROM steps WHERE id = ?)"
            thumbnail = Image.open(io.BytesIO(database.execute(query, [step]).fetchone()[0]))
            middle = thumbnail.getpixel((thumbnail.width // 2, thumbnail.height // 2))
            assert middle.index(max(middle)) == color.index(1)


@pytest.mark.parametrize("options", [(), ("--headless",)])
def test_launched_paraview_has_a_large_view(home, options):
    with ParaView(home, *options, PARAVIEW_MCP_KEEP_WINDOW="") as paraview:
        size = paraview.connect().value("list(Render(GetActiveViewOrCreate('RenderView')).ViewSize)")
        assert all(side >= 700 for side in map(int, re.findall(r"\d+", size))), size


@pytest.mark.parametrize("title", EXAMPLES)
def test_example_runs_without_a_hint(wire, folder, title):
    example = wire.call("search_docs", query=title)["results"][0]
    result = wire.run(example["code"])
    assert (example["name"], result["hints"], result["messages"]) == (title, [], [])
    assert all(pathlib.Path(file["path"]).stat().st_size > 0 for file in result.get("files", []))


def test_window_can_be_pictured_after_a_selection_and_a_new_session(wire):
    wire.run("w = Wavelet(); Show(w); QuerySelect(QueryString='RTData > 200', FieldType='POINT', Source=w); Render()")
    wire.run("ResetSession()")
    wire.run("garbage = [Sphere() for _ in range(5)]")
    assert image(wire.call("capture_screenshot", view="window", width=300, height=300)).width == 300


def test_figure_that_is_saved_again_unchanged_is_shown(wire, tmp_path):
    save = f"SaveScreenshot({str(tmp_path / 'ball.png')!r})"
    first = wire.run("Show(Sphere()); Render(); " + save)
    assert wire.run(save)["images"] == first["images"]
