"""A program that was written against a release finds all the fields that it knows.

`tests/fixtures/result-fields` has what each release answered in this session. For a new release, add its file with
`PVMCP_RECORD_FIELDS=NAME scripts/test -k released`.
"""

import json
import os

import pytest
from harness import SOURCE, WireError

FIELDS = SOURCE / "tests/fixtures/result-fields"
# What these hold is named by ParaView and by the data.
OPAQUE = {"properties", "arrays", "not_loaded", "color_ranges", "params"}


def paths_in(value, path):
    yield path
    for part in value if isinstance(value, list) else []:
        yield from paths_in(part, path)
    for name, part in value.items() if isinstance(value, dict) else []:
        yield from paths_in(None if name in OPAQUE else part, f"{path}.{name}")


def fields_of_session(wire, folder):
    found = set(paths_in(wire.hello, "hello"))

    def ask(case, command, /, **params):
        try:
            result = wire.call(command, **params)
        except WireError as error:
            assert "UNKNOWN_COMMAND" in str(error), error
            return {}
        found.update(paths_in(result, f"{command} ({case})" if case else command))
        return result

    code = (
        "w = Wavelet(); w.UpdatePipeline(); d = Show(Contour(w, Isosurfaces=[150], ComputeScalars=1)); Render(); "
        "print(1)"
    )
    first = ask("", "execute_python", code=code, screenshot=True)["entry_id"]
    edit = ask("edit", "execute_python", code="d.Opacity = 0.5; n = 1")["entry_id"]
    ask("failure", "execute_python", code="Cone(); 1 / 0", on_error="rollback")
    save = f"SaveData({str(folder / 'a.vti')!r}, w); SaveScreenshot({str(folder / 'a.png')!r})"
    saved = ask("files", "execute_python", code=save)["entry_id"]
    trial = ask("trial", "execute_python", code="d.Ambient = 0.5", keep=False)["entry_id"]
    ask("", "open_data", path=str(folder / "a.vti"))
    ask("", "inspect_pipeline")
    ask("source", "inspect_pipeline", source="Contour1")
    ask("scalar", "array_statistics", source="Wavelet1", array="RTData")
    ask("vector", "array_statistics", source="Contour1", array="Normals")
    ask("whole", "measure", source="Contour1", array="Normals")
    ask("all", "measure", source="Wavelet1")
    for place, value in {"point": [0] * 3, "line": [0, 0, 0, 1, 1, 1], "plane": [0, 0, 0, 1, 0, 0]}.items():
        ask(place, "measure", source="Wavelet1", array="RTData", **{place: value})
    ask("", "capture_screenshot", width=64, height=64)
    ask("", "search_docs", query="Contour")
    ask("", "try_variants", code="d.Opacity = x", variable="x", values=[0.2])
    ask("", "compare_steps", **{"from": first, "to": edit})
    ask("dry run", "revert_step", entry_id=edit, dry_run=True)
    ask("", "revert_step", entry_id=edit)
    ask("", "apply_step", entry_id=trial)
    ask("conflict", "revert_step", entry_id=first)
    ask("", "export", format="bundle", path=str(folder / "a.bundle"))
    ask("", "import", path=str(folder / "a.bundle"))
    ask("", "restore_file", entry_id=saved, path=str(folder / "a.png"))
    ask("", "annotate", entry_id=first, note="a note")
    ask("", "checkpoint", name="here")
    ask("", "restore_snapshot", entry_id=edit)
    ask("refusal", "restore_snapshot", entry_id=10**9)
    for command in "undo redo list_branches list_recipes verify_snapshot get_history ping status cancel".split():
        ask("", command)
    ask("preview", "get_history", preview=True)
    ask("", "reset_session")
    return found


@pytest.mark.core
def test_every_released_result_field_is_still_given(wire, tmp_path):
    fields = fields_of_session(wire, tmp_path)
    if name := os.environ.get("PVMCP_RECORD_FIELDS"):
        (FIELDS / f"{name}.json").write_text(json.dumps(sorted(fields), indent=0) + "\n")
    missing = {file.stem: sorted(set(json.loads(file.read_text())) - fields) for file in FIELDS.iterdir()}
    assert len(missing) >= 3 and not any(missing.values()), missing
