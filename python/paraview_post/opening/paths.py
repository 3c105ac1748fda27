"""The files that a path means: itself, those that match its stars, or its numbered siblings."""

import glob
import os
import pathlib
import re

from ..errors import DataError, require
from ..wording import closest, counted, listed

# After a letter or a digit, a dash only separates.
NUMBER = re.compile(r"((?:(?<![^\W_])-)?\d+(?:\.\d+)?(?:[eE][-+]\d+)?)", re.A)


def split_name(name: str) -> tuple[list[str], list[str]]:
    """The texts around a name's numbers, and those. The 2 of ".ex2" is no number, but the 12 of "run.vtk.12" is."""
    stem, extension = os.path.splitext(name)
    if extension[1:].isdigit():
        stem, extension = name, ""
    parts = NUMBER.split(stem)
    parts[-1] += extension
    return parts[::2], parts[1::2]


def order_of(path: str) -> list[tuple[list[float], str]]:
    return [(list(map(float, split_name(part)[1])), part) for part in pathlib.PurePath(path).parts]


def names_in(folder: str | pathlib.Path) -> list[str]:
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def siblings_of(name: str, names: list[str]) -> list[str]:
    """Those in which the last number differs or, where that leaves it alone, any number."""
    texts, numbers = split_name(name)
    alike = [other for other in names if split_name(other)[0] == texts]
    in_step = [other for other in alike if split_name(other)[1][:-1] == numbers[:-1]]
    return in_step if len(in_step) > 1 else alike


def series_of(path: str, notes: list[str]) -> list[str]:
    folder, name = os.path.split(path)
    names = names_in(folder)
    found = set(siblings_of(name, names))
    left_out = [one for one in names if one not in found and os.path.splitext(one)[1] == os.path.splitext(name)[1]]
    if left_out or len(found) == 1:
        others = f" Left out, since they are named otherwise: {listed(left_out)}. A pattern with * takes them."
        notes.append(f"The series has {counted(len(found), 'file')}.{others * bool(left_out)}")
    return sorted((os.path.join(folder, one) for one in found), key=order_of)


def describe_missing(path: str) -> str:
    folder, name = os.path.split(path)
    names = names_in(folder)
    if similar := closest(name, names):
        return f"there is no file {path}; did you mean {' or '.join(similar)}?"
    return f"there is no file {path}; " + (
        f"the folder has {listed(names, 15)}" if names else "its folder is missing or empty"
    )


def absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def files_meant_by(given: str, is_series: bool, notes: list[str]) -> list[str]:
    """They are in the order of the numbers in their names."""
    path = absolute(given)
    if os.path.exists(path):
        return series_of(path, notes) if is_series else [path]
    files = sorted(glob.glob("*".join(map(glob.escape, path.split("*")))), key=order_of)
    if "*" in os.path.dirname(path):
        require(files, f"no file matches {path}")
        if len(files) > 1:
            notes.append(
                f"These files of several folders are opened as one series, in this order: {listed(files, 12)}."
            )
    if not files:
        raise DataError(describe_missing(path))
    return files


def name_of_series(files: list[str]) -> str:
    """Such as "heat_*.vtu". Numbers that stay the same are spelt as they are, up to the first that does not."""
    first, last = os.path.basename(files[0]), os.path.basename(files[-1])
    (texts, numbers), (_, last_numbers) = split_name(first), split_name(last)
    if first == last or not numbers:
        return first
    same = len(os.path.commonprefix([numbers[:-1], last_numbers]))
    return "".join(text + number for text, number in zip(texts, numbers[:same])) + "*".join(texts[same:])
