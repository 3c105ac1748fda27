"""`post.movie`, read back by ffprobe and by Pillow."""

import json
import subprocess

import numpy
import pytest
from harness import SOURCE
from PIL import Image, ImageSequence

RUN = SOURCE / "tests/fixtures/solver-files/uneven/run.pvd"
SHOWN = f"run = post.open('{RUN}', show=True); colors = GetColorTransferFunction('T')\n"


def test_mp4_has_a_frame_for_each_time_and_is_one_result(wire, tmp_path):
    wire.run(SHOWN + "before = list(colors.RGBPoints), GetActiveView().ViewTime")
    [result] = wire.run(f"post.movie('{tmp_path}/a.mp4', GetActiveView(), fps=5)")["results"]
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", result["path"]]
    [stream] = json.loads(subprocess.check_output(probe))["streams"]
    assert [stream[key] for key in ("codec_name", "pix_fmt", "width", "r_frame_rate")] == [
        "h264",
        "yuv420p",
        1280,
        "5/1",
    ]
    assert stream["nb_frames"] == wire.value("len(run.TimestepValues)") and result["state"] == "current"
    assert wire.value("before == (list(colors.RGBPoints), GetActiveView().ViewTime)") == "True"


@pytest.mark.core
def test_orbit_as_a_gif_shows_other_sides(wire, tmp_path):
    wire.run(f"Show(Cone()); ResetCamera(); post.movie('{tmp_path}/a.gif', GetActiveView(), orbit=True, frames=4)")
    with Image.open(tmp_path / "a.gif") as movie:
        frames = [numpy.asarray(frame.convert("L"), int) for frame in ImageSequence.Iterator(movie)]
    assert len(frames) == 4 and all(abs(frame - frames[0]).mean() > 1 for frame in frames[1:])


def test_mp4_without_ffmpeg_says_so(wire, tmp_path):
    code = f"""import os, unittest.mock
with unittest.mock.patch.dict(os.environ, PATH=''): post.movie('{tmp_path}/a.mp4', GetActiveView())"""
    assert "needs the program ffmpeg" in wire.call("execute_python", code=SHOWN + code)["error"]


def test_animation_that_wrote_nothing_fails_its_step(wire, tmp_path):
    assert "post.movie" in wire.call("execute_python", code=f"{SHOWN}SaveAnimation('{tmp_path}/a.mp4')")["error"]


def test_reply_has_a_sheet_of_its_frames(wire, tmp_path):
    step = wire.run(SHOWN + f"post.movie('{tmp_path}/a.gif', GetActiveView())")
    assert [picture["frames"] for picture in step["images"]] == [4] and not step.get("messages")
