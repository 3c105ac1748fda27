"""Tells the files of Python, ParaView and their libraries from the user's own."""

import functools
import os
import site
import sys
import sysconfig
from typing import Any

import paraview

OF_THE_SYSTEM = ("/usr/lib", "/usr/share", "/usr/local/share/fonts", "/etc", "/proc", "/sys", "/var/cache", "/var/lib")


@functools.cache
def installed_folders() -> tuple[str, ...]:
    folders = [*OF_THE_SYSTEM, *site.getsitepackages(), site.getusersitepackages(), *sys.modules[__package__].__path__]
    folders += [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [os.path.join(sys.base_prefix, name) for name in ("lib", "Lib", "lib64", "share", "etc", "fonts")]
    folders += [
        os.path.dirname(paraview.__path__[0]),
        *(os.path.expanduser(one) for one in ("~/.fonts", "~/.local/share/fonts")),
    ]
    return tuple(os.path.join(os.path.realpath(folder), "") for folder in folders if folder)


def is_installed(path: str) -> bool:
    """Code with no file, such as ours in the plugin, has a name in angle brackets."""
    return path.startswith("<") or os.path.realpath(path).startswith(installed_folders())


def users_modules() -> dict[str, Any]:
    """Those that were imported from the user's own files."""
    files = (
        (name, module, getattr(module, "__dict__", {}).get("__file__")) for name, module in list(sys.modules.items())
    )
    return {
        name: module
        for name, module, file in files
        if name != "__main__" and isinstance(file, str) and is_users_source(file)
    }


@functools.cache
def is_users_source(file: str) -> bool:
    return file.endswith(".py") and not is_installed(file)
