"""Has MinGW compile the plugin's sources against the headers of ParaView, Qt and Python for Linux."""

import concurrent.futures
import json
import os
import pathlib
import re
import shlex
import subprocess
import sys

from harness import BUILD


def compile_for_windows(entry, headers):
    words = shlex.split(entry["command"])
    kept = [word for word in words if word.startswith(("-D", "-I", "-std"))]
    for flag, value in zip(words, words[1:]):
        if flag in ("-isystem", "-include") and value not in ("/usr/include", "/usr/include/x86_64-linux-gnu"):
            kept += [flag, value]
    windows = ["-D_WIN32_WINNT=0x0A00", "-DNOMINMAX", "-DNOGDI", "-DWIN32_LEAN_AND_MEAN", "-w", "-fsyntax-only"]
    command = ["x86_64-w64-mingw32-g++-posix", *headers, *kept, *windows, entry["file"]]
    return subprocess.run(command, cwd=entry["directory"]).returncode


def main(prefix):
    borrowed = prefix / "borrowed"
    borrowed.mkdir(exist_ok=True)
    if not (borrowed / "pybind11").exists():
        (borrowed / "pybind11").symlink_to("/usr/include/pybind11")
    folders = (prefix / "python/include", borrowed, prefix / "include")
    headers = [word for folder in folders for word in ("-isystem", folder)]
    entries = [
        entry
        for entry in json.loads((BUILD / "compile_commands.json").read_text())
        if re.search(r"CMakeFiles/(pvmcp_(engine|ui|lifecycle)|paraview_mcp_headless)\.dir", entry["command"])
    ]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        codes = list(pool.map(lambda entry: compile_for_windows(entry, headers), entries))
    print(f"{codes.count(0)} of {len(codes)} translation units compile for Windows")
    sys.exit(any(codes) or not codes)


main(pathlib.Path(sys.argv[1]))
