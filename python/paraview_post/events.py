"""What a host, such as the ParaView MCP plugin, may ask to be told or may provide. It replaces these functions."""

import contextlib
import sys
from typing import Any, Callable, ContextManager

# Takes the task and how much of it is done, from 0 to 1. It may raise an exception to stop the work.
progress: Callable[[str, float], None] = lambda task, fraction: None
# Takes the proxy of a view that is about to be drawn into a figure.
view_drawn: Callable[[Any], None] = lambda view: None
# Takes a few frames of a movie, each with a label and its pixels, and the movie's path.
movie_saved: Callable[[list[tuple[str, Any]], str], None] = lambda frames, path: None
# Takes the proxies of sources whose data has just been read.
data_used: Callable[[list[Any]], None] = lambda sources: None
# Takes the paths of files that the library has read for the caller.
files_used: Callable[[list[str]], None] = lambda paths: None
# Takes a pattern, as for `glob`, whose matches decide what is opened.
pattern_used: Callable[[str], None] = lambda pattern: None
# Takes the `Evidence` of a measurement, and its `Source`.
answered: Callable[[Any, Any], None] = lambda evidence, source: None
# Whether a measurement also gathers the geometry of its place.
keeps_evidence = False
# Surrounds the library's own work on files, which is not the caller's.
unwatched: Callable[[], ContextManager[object]] = contextlib.nullcontext
# Gives the folder for cleaned copies, or "" for one in the user's cache.
folder_for_copies: Callable[[], str] = str
# Takes what `Plan.keep_copy` knows of a cleaned copy.
copy_made: Callable[[dict[str, Any]], None] = lambda copy: None
# Gives the program in which a doubtful reader is tried, or "" for the pvpython beside this one.
pvpython: Callable[[], str] = str
# Takes a request to open data, and gives its `Opening` if the host has made that already.
take_prepared: Callable[[Any], Any] = lambda request: None


def print_notes(source: Any, reader: str, other_readers: Callable[[], list[str]], notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


# Takes a source that has been opened, its reader's name, a function that names the other readers, and notes.
opened: Callable[[Any, str, Callable[[], list[str]], list[str]], None] = print_notes


printed: dict[str, dict[str, Any]] = {}


def print_result(fields: dict[str, Any], sources: list[Any]) -> None:
    printed[fields["name"]] = fields
    error = f" ± {fields['uncertainty']:.2g}" if "uncertainty" in fields else ""
    print(f"{fields['name']} = {fields['value']}{error} {fields['unit']}".rstrip())


# Takes a result's name, value and unit. For a measurement, it also takes its question and its sources' proxies.
named: Callable[[dict[str, Any], list[Any]], None] = print_result
# Gives the fields of the task's results by their names, or a file's by its path.
results: Callable[[], dict[str, dict[str, Any]]] = lambda: printed
# Takes the parts of an answer. Without a host, it is printed.
concluded: Callable[[list[dict[str, Any]]], None] | None = None
