"""The files that steps write are put back, or named."""

import os
import subprocess

import pytest
from harness import PANEL, until


def tree(folder):
    return {
        str(path.relative_to(folder)): (
            path.lstat().st_mode,
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
        )
        for path in folder.rglob("*")
    }


@pytest.fixture
def folder(wire, tmp_path):
    (tmp_path / "run/deep/empty").mkdir(parents=True)
    (tmp_path / "run/deep/a.txt").write_text("precious")
    (tmp_path / "run/tool.sh").write_text("echo")
    (tmp_path / "run/tool.sh").chmod(0o750)
    (tmp_path / "run/link").symlink_to("tool.sh")
    wire.run(f"import os, pathlib, shutil, threading; d = pathlib.Path({str(tmp_path)!r})")
    return tmp_path


DEEDS = [
    "shutil.rmtree(d / 'run')",
    "os.rename(d / 'run', d / 'old')",
    "os.rename(d / 'run', d / 'old'); shutil.rmtree(d / 'old/deep'); (d / 'run').write_text('a file now')",
    "os.truncate(d / 'run/deep/a.txt', 2)",
    "os.chmod(d / 'run/tool.sh', 0o600); os.chmod(d / 'run/deep', 0o700)",
    "shutil.copytree(d / 'run', d / 'new/copy', symlinks=True)",
    "os.replace(d / 'run/tool.sh', d / 'run/deep/a.txt')",
    "t = threading.Thread(target=(d / 'run/deep/a.txt').write_text, args=['x']); t.start(); t.join()",
    "SaveData(str(d / 'all.vtm'), GroupDatasets(Input=[Sphere()]))",
    "SaveData(str(d / 'all.pvd'), TimeSource(), WriteTimeSteps=1)",
    "SaveData(str(d / 'each.vtu'), TimeSource(), Writetimestepsasfileseries=1)",
    "SaveData(str(d / 'each.csv'), TimeSource(), WriteTimeSteps=1, WriteTimeStepsSeparately=1)"
    " if servermanager.vtkSMProxyManager.GetVersionMinor() != 11 else SaveData(str(d / 'one.csv'), Sphere())",
    "SaveAnimation(str(d / 'frame.png'), FrameWindow=[0, 2], ImageResolution=[40, 40])",
]


@pytest.mark.parametrize("deed", DEEDS)
def test_rollback_leaves_the_files_as_they_were(wire, folder, deed):
    before = tree(folder)
    result = wire.attempt(deed + "; 1 / 0", on_error="rollback")
    assert result["error"].startswith("ZeroDivisionError") and result["rolled_back"] and result["exact"], result
    assert tree(folder) == before


@pytest.mark.parametrize("deed", DEEDS[:7])
def test_undo_and_redo_move_the_files(wire, folder, deed):
    before = tree(folder)
    wire.run(deed)
    after = tree(folder)
    assert wire.call("undo", files=True)["exact"] and tree(folder) == before != after
    assert wire.call("redo", files=True)["exact"] and tree(folder) == after


@pytest.mark.parametrize("deed", ["(d / 'big').write_text('small')", "(d / 'big').unlink()"])
def test_undo_brings_back_a_file_too_large_for_the_database(wire, folder, deed):
    content = os.urandom(1 << 20) * 70
    (folder / "big").write_bytes(content)
    wire.run(deed)
    assert wire.call("undo", files=True)["exact"]
    assert (folder / "big").read_bytes() == content


def test_rollback_spares_and_names_what_another_program_wrote(paraview, wire, folder):
    request = wire.send(
        "execute_python",
        on_error="rollback",
        code="SaveData(str(d / 'out.vtp'), Sphere())\nwhile not (d / 'out_0007.vtu').exists(): pass\n1 / 0",
    )
    until((folder / "out.vtp").exists)
    subprocess.run(["touch", folder / "out_0007.vtu"], check=True)
    result = wire.result(request)
    assert (folder / "out_0007.vtu").exists() and not (folder / "out.vtp").exists()
    assert [file["path"] for file in result["files_skipped"]] == [str(folder / "out_0007.vtu")]


@pytest.mark.core
def test_rollback_says_that_it_cannot_take_back_another_program(mcp, folder):
    code = "os.system(f'rm {d}/run/tool.sh'); 1 / 0"
    text = mcp.call("execute_paraview_code", code=code, on_error="rollback")["text"]
    assert "rolled back, but NOT wholly" in text and f"when it ran rm {folder}/run/tool.sh" in text


def test_rollback_names_the_files_when_versions_are_off(paraview, wire, folder):
    paraview.ui("set", PANEL + "/FileVersions", name="value", value=0)
    try:
        result = wire.attempt("os.remove(d / 'run/tool.sh'); 1 / 0", on_error="rollback")
    finally:
        paraview.ui("set", PANEL + "/FileVersions", name="value", value=10)
    assert not result["exact"] and "switched off" in result["files_skipped"][0]["reason"]


@pytest.mark.core
def test_undo_takes_back_a_restore_with_its_files(wire, folder):
    step = wire.run("(d / 'run/deep/a.txt').write_text('new'); (d / 'made').touch()")
    after = tree(folder)
    wire.restore(step, files=True)
    before = tree(folder)
    assert wire.call("undo")["exact"] and tree(folder) == after != before
    assert wire.call("redo")["exact"] and tree(folder) == before
