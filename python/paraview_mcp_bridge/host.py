"""What C++ lends to this package. PythonBridge fills it in."""

from typing import Any, Callable

#: False in pvpython.
has_window: bool
#: Remembers these sources or views, by their ids, as they are now; for none, all sources. Gives a number for that.
mark_scene: Callable[[list[int]], int]
#: The step has looked for the files that match this absolute pattern.
note_pattern: Callable[[bytes], None]
#: The fields of the results that the task has so far, by their names or paths, in JSON.
known_results: Callable[[], str]
#: Gives the window a turn, and says whether the step must stop.
tick: Callable[[], bool]
#: One of ParaView's writers is about to write these files, and the pieces that they name.
writer_will_write: Callable[[list[bytes]], None]
#: The step does something whose effects on files cannot be seen.
note_untracked: Callable[[str], None]
#: The key in the history of the proxy at this address, or 0.
key_at: Callable[[int], int]
#: The id of the proxy that has this key in the scene now, or 0.
id_of: Callable[[int], int]
#: A path for a file that goes when the step ends.
scratch_file: Callable[[str], str]
#: Tells how far a query is, unless the task is "". Raises if it must stop.
check_progress: Callable[[str, float], None]
#: The step may write to this file through a handle that is open already.
keep_file: Callable[[bytes], None]
#: The files that the step has opened for writing.
take_files_opened_for_writing: Callable[[], list[bytes]]
#: The source of this name as `inspect_pipeline` has it, in JSON.
summarise: Callable[[str], str]
#: While the audit is paused, what this thread does is not the step's. Gives whether it was paused before.
pause_audit: Callable[[bool], bool]
#: The program that belongs to this ParaView.
pvpython: Callable[[], str]
#: Where cleaned copies of tables are kept.
folder_of_copies: Callable[[], str]
#: Takes what the library knows of a cleaned copy, in JSON.
note_copy: Callable[[str], None]
#: The `path` and the `decimal` mark of a cleaned copy's original, in JSON. Any other file has none.
original_of: Callable[[str], str]
#: The view with this id is about to be saved.
watch_saving: Callable[[int], None]
#: It has been saved as this file, or is drawn into a figure if that is "". The findings go into the step's reply.
judge_saved: Callable[[int, bytes], None]
#: Has the reader with this id read its files again.
reload_reader: Callable[[int], None]
#: The step has saved this figure, in JSON, of the scene as it is now.
note_figure: Callable[[str], None]
#: Sets an attribute of a class that is written in C.
set_class_attribute: Callable[[type, str, Any], None]
#: For the child of a fork, which must call none of the others afterwards.
disown: Callable[[], None]
#: The lines of the second argument that the first may be a misspelling of.
closest: Callable[[str, str], str]
#: Runs a command with parameters in JSON, and gives the reply in JSON.
command: Callable[[str, str], str]
