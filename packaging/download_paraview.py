"""Downloads Kitware's ParaView for this system, and unpacks it to a new folder.

Its programs are then in FOLDER/bin, or on macOS in FOLDER/Contents/bin. It has never fetched a real download.
"""

import argparse
import os
import pathlib
import platform
import shutil
import subprocess
import tempfile

PYTHON_OF_SERIES = {"5.13": "3.10", "6.0": "3.12", "6.1": "3.12", "6.2": "3.12"}
FILE_NAMES = {
    "Linux": "ParaView-{version}-MPI-Linux-Python{python}-x86_64.tar.gz",
    "Windows": "ParaView-{version}-Windows-Python{python}-msvc2017-AMD64.zip",
    "Darwin": "ParaView-{version}-MPI-OSX11.0-Python{python}-arm64.dmg",
}


def address_of(version: str) -> str:
    series = version.rpartition(".")[0]
    if series not in PYTHON_OF_SERIES:
        raise SystemExit(f"no download is known for ParaView {version}; add its series to PYTHON_OF_SERIES")
    name = FILE_NAMES[platform.system()].format(version=version, python=PYTHON_OF_SERIES[series])
    return f"https://www.paraview.org/files/v{series}/{name}"


def unpack(archive: pathlib.Path, folder: pathlib.Path) -> None:
    contents = archive.parent / "contents"
    contents.mkdir()
    if archive.suffix != ".dmg":
        shutil.unpack_archive(archive, contents)
        [top] = contents.iterdir()
        top.rename(folder)
        return
    # An image may show a licence, and wait for its acceptance.
    subprocess.run(
        ["hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", contents, archive],
        input=b"Y\n",
        env={**os.environ, "PAGER": "cat"},
        check=True,
    )
    try:
        [application] = contents.glob("ParaView*.app")
        subprocess.run(["ditto", application, folder], check=True)  # It keeps Kitware's signature valid.
    finally:
        subprocess.run(["hdiutil", "detach", "-force", contents], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="such as 6.0.1")
    parser.add_argument("folder", type=pathlib.Path)
    options = parser.parse_args()
    address = address_of(options.version)
    with tempfile.TemporaryDirectory(dir=options.folder.resolve().parent) as scratch:
        archive = pathlib.Path(scratch, address.rpartition("/")[2])
        subprocess.run(["curl", "--fail", "--location", "--retry", "3", "--output", archive, address], check=True)
        unpack(archive, options.folder)


if __name__ == "__main__":
    main()
