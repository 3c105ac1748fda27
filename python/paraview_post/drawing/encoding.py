"""Writes a movie one frame at a time."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from typing import Any, BinaryIO, Iterable

from PIL import GifImagePlugin, Image

from .. import events


def write_gif(file: BinaryIO, frames: Iterable[Any], fps: float) -> None:
    """Pillow's own `save` would hold all frames in memory."""
    for number, frame in enumerate(frames):
        picture = Image.fromarray(frame).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
        file.writelines(GifImagePlugin.getheader(picture, info={"loop": 0, "duration": 1})[0] if not number else [])
        file.writelines(GifImagePlugin.getdata(picture, duration=max(20, 1000 / fps), include_color_table=True))
    file.write(b";")


def write_mp4(draft: str, frames: Iterable[Any], fps: float, size: tuple[int, int]) -> None:
    """Players and slides need H.264 with 4:2:0 colors and even sides, and a browser wants the index first."""
    command = ["ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "{}x{}".format(*size)]
    command += ["-r", str(fps), "-i", "-", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-c:v", "libx264"]
    command += ["-preset", "veryfast", "-crf", "20", "-pix_fmt", "yuv420p", "-movflags", "+faststart", draft]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as encoder:
        assert encoder.stdin
        with contextlib.suppress(BrokenPipeError):  # Its own message then says why it has ended.
            for frame in frames:
                encoder.stdin.write(frame.tobytes())
        complaint = encoder.communicate()[1].decode(errors="replace")
    if encoder.returncode:
        raise RuntimeError(f"ffmpeg failed: {complaint.strip()[-400:]}")


def require_encoder(path: str) -> None:
    if not path.lower().endswith((".mp4", ".gif")):
        raise ValueError("a movie's path must end with .mp4 or .gif")
    if path.lower().endswith(".mp4") and not shutil.which("ffmpeg"):
        raise RuntimeError("an MP4 needs the program ffmpeg, which is not on PATH. Install it, or save a .gif")


def write(path: str, frames: Iterable[Any], fps: float, size: tuple[int, int]) -> None:
    """An older movie stays until the new one is whole."""
    with contextlib.ExitStack() as stack:
        with events.unwatched():
            draft = os.path.join(tempfile.mkdtemp(), "movie" + path[-4:].lower())
            try:
                if draft.endswith(".mp4"):
                    write_mp4(draft, frames, fps, size)
                else:
                    with open(draft, "wb") as file:
                        write_gif(file, frames, fps)
                made = stack.enter_context(open(draft, "rb"))
            finally:
                shutil.rmtree(os.path.dirname(draft), ignore_errors=True)  # Windows keeps a file that is open.
        with open(path, "wb") as file:
            shutil.copyfileobj(made, file)
