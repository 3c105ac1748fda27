"""Makes an unpacked package for macOS use the libraries of Kitware's application, and signs it ad hoc.

As built, the modules name the SDK's libraries, Qt and Python, which a user lacks. The application has its own in
Contents/Libraries and Contents/Frameworks, and its programs in Contents/MacOS and Contents/bin, so one name that starts
with @executable_path/.. serves both paraview and pvpython, wherever the application is. It has never run on macOS.
"""

import argparse
import pathlib
import re
import subprocess

SYSTEM_FOLDERS = ("/usr/lib/", "/System/Library/")


def run(*command: str | pathlib.Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def named_by(binary: pathlib.Path, load_command: str) -> list[str]:
    """The paths in the load commands whose name matches a pattern."""
    return re.findall(rf"cmd (?:{load_command})\n.*\n *(?:name|path) (.*) \(offset", run("otool", "-l", binary))


def libraries_of(binary: pathlib.Path) -> list[str]:
    names = named_by(binary, "LC_LOAD_DYLIB|LC_LOAD_WEAK_DYLIB|LC_REEXPORT_DYLIB")
    return [name for name in names if not name.startswith(SYSTEM_FOLDERS)]


def place_in_application(library: str) -> str:
    if python := re.search(r"Python\.framework/Versions/([\d.]+)/Python$", library):
        return f"Libraries/libpython{python[1]}.dylib"
    if framework := re.search(r"[^/]+\.framework/.*", library):
        return f"Frameworks/{framework[0]}"
    return f"Libraries/{library.rpartition('/')[2]}"


def fit(binary: pathlib.Path, application: pathlib.Path) -> None:
    changes: list[str] = []
    for library in libraries_of(binary):
        place = place_in_application(library)
        if not (application / "Contents" / place).exists():
            raise SystemExit(f"{binary} needs {library}, and {application} has no Contents/{place}")
        changes += ["-change", library, f"@executable_path/../{place}"]
    for folder in named_by(binary, "LC_RPATH"):
        changes += ["-delete_rpath", folder]
    if changes:
        run("install_name_tool", *changes, binary)
    sign(binary)


def sign(binary: pathlib.Path) -> None:
    """Any change voids the linker's signature, and Apple's processors run no code without a valid one."""
    run("codesign", "--force", "--sign", "-", binary)
    run("codesign", "--verify", "--strict", binary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=pathlib.Path, help="the folder that holds bin and lib")
    parser.add_argument("application", type=pathlib.Path, help="Kitware's ParaView.app")
    options = parser.parse_args()
    for module in ("ParaViewMCP/ParaViewMCP.so", "headless/paraview_mcp_headless.so"):
        fit(options.package / "lib/paraview-mcp" / module, options.application)
    server = options.package / "bin/paraview-mcp"
    if libraries := libraries_of(server):  # It runs outside the application, and cannot know where that is.
        raise SystemExit(f"{server} needs {', '.join(libraries)}; link statically")
    sign(server)


if __name__ == "__main__":
    main()
