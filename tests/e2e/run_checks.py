"""Runs each `check_` function of a module in this pvpython, with an empty pipeline, and writes how each has failed."""

import importlib
import json
import os
import pathlib
import sys
import tempfile
import traceback

from paraview import simple


def main(module, report):
    outcomes = {}
    for name, check in vars(importlib.import_module(module)).items():
        if name.startswith("check_"):
            os.chdir(tempfile.mkdtemp(dir=report.parent))
            try:
                outcomes[name] = check() or ""
            except Exception:
                outcomes[name] = traceback.format_exc()
            for _, source in sorted(simple.GetSources().items(), key=lambda entry: -int(entry[0][1])):
                simple.Delete(source)
    report.write_text(json.dumps(outcomes))


# A programmable filter would put NumPy's `any` and `sum` into the globals of the script itself.
if __name__ == "__main__":
    __import__("run_checks").main(sys.argv[1], pathlib.Path(sys.argv[2]))
