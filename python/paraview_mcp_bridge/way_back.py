"""Takes back what a trial or a failed step did to Python. It compares before and after, and assumes nothing."""

import ast
import io
import os
from typing import Any

from . import code_facts, current_step, host, open_files
from .namespace import Namespace
from .saved_values import SavedValues


class WayBack:
    def __init__(self, namespace: Namespace, code: ast.Module, uses: list[code_facts.Use]) -> None:
        """Make it just before the code runs."""
        self.namespace = namespace
        self.folder = os.getcwd() if os.path.isdir(os.curdir) and os.stat(os.curdir).st_nlink else None
        # An import may set variables too, and imports stay.
        self.environment = dict(os.environ) if any("environ" in use.parts for use in uses) else None
        self.old_handles = open_files.handles()
        self.new_handles: list[Any] = []
        for path in set(self.old_handles.values()):
            host.keep_file(path)

        own = namespace.own()
        reaches_all = code_facts.names_used_with(code_facts.Trait.REACHES_ANY_VARIABLE, uses)
        named = {
            name: own[name] for name in (own.keys() if reaches_all else own.keys() & code_facts.mentioned_names(code))
        }
        # The namespace lets go of an open file whose variable is rebound.
        self.file_variables = {name: value for name, value in named.items() if issubclass(type(value), io.IOBase)}
        handles = {os.fsdecode(path): handle for handle, path in reversed(self.old_handles.items())}
        self.values = SavedValues(namespace.values, named | handles)

    def take(self, step: int) -> list[str]:
        """Call it once the files and the variables' bindings are back. Gives what stays changed."""
        open_files.close(self.new_handles)
        self.namespace.values.update(self.file_variables)
        restored, changed = self.values.put_back()
        self.namespace.note_changed_inside(step, restored | changed)
        lost = [f"what changed inside {name}" for name in sorted(changed)]
        lost += [f"any change inside {name}, which could not be compared" for name in sorted(self.values.unchecked)]
        for handle, path in self.old_handles.items():
            if not handle.closed and open_files.identity_of(handle.fileno()) != open_files.identity_of(path):
                lost.append(f"the open handle of {os.fsdecode(path)}, which now leads to no file")
        if self.environment is not None and self.environment != dict(os.environ):
            os.environ.clear()
            os.environ.update(self.environment)
        if self.folder:
            try:
                os.chdir(self.folder)
            except OSError as error:
                lost.append(f"the working folder: {error}")
        lost += [f"whatever the thread {thread.name} does, which still runs" for thread in current_step.new_threads()]
        return list(dict.fromkeys(lost))
