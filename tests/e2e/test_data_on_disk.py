"""Data files that change after they were read, and tables that are read through a cleaned copy."""

import pytest
from harness import SOURCE, WireError

INPUTS = SOURCE / "tests/fixtures/solver-files"
USES = {
    "measure": {"array": "RTData"},
    "array_statistics": {"array": "RTData"},
    "inspect_pipeline": {},
    "capture_screenshot": {"width": 64, "height": 64},
    "execute_python": {"code": "reader.PointData['RTData'].GetRange()"},
}


def mend_in(hint):
    return hint.partition("Mend: `")[2].rstrip("`")


@pytest.fixture
def rewritten(paraview, wire, tmp_path):
    file = str(tmp_path / "a.vti")
    save = "w = Wavelet(Maximum={}); SaveData(%r, w); Delete(w)" % file
    paraview.by_hand(save.format(100))
    wire.call("open_data", path=file)
    paraview.by_hand(save.format(900) + "; SetActiveSource(FindSource('a.vti'))")


def test_each_reply_that_uses_a_changed_file_says_so(wire, rewritten):
    for command, params in USES.items():
        assert "a.vti has changed" in wire.call(command, **params)["hints"][-1], command


@pytest.mark.core
def test_line_in_the_hint_reloads_the_file(wire, rewritten):
    old = wire.call("measure", array="RTData")
    assert wire.run(mend_in(old["hints"][0]))["hints"] == []
    new = wire.call("measure", array="RTData")
    assert new["mean"] > 5 * old["mean"] and not new.get("hints")


def test_measuring_another_source_says_nothing_of_a_changed_file(wire, rewritten):
    wire.run("Wavelet(registrationName='other')")
    assert not wire.call("measure", source="other", array="RTData").get("hints")


def test_file_that_is_only_touched_has_not_changed(wire, tmp_path):
    (file := tmp_path / "t.csv").write_text("a,b\n1,2\n")
    wire.call("open_data", path=str(file))
    file.write_text("a,b\n1,2\n")
    assert not wire.call("array_statistics", array="b").get("hints")


@pytest.fixture
def cleaned(wire, tmp_path):
    (file := tmp_path / "t.csv").write_text("a;b\n1;2,5\n3;4,5\n")
    wire.call("open_data", path=str(file))
    return file


@pytest.mark.core
def test_change_of_a_cleaned_tables_original_is_noticed_and_reloaded(wire, cleaned):
    cleaned.write_text("a;b\n1;2,5\n3;9,5\n")
    [hint] = wire.call("array_statistics", array="b")["hints"]
    assert f"{cleaned} has changed" in hint
    wire.run(mend_in(hint))
    result = wire.call("array_statistics", array="b")
    assert result["range"] == [2.5, 9.5] and not result.get("hints")


@pytest.mark.parametrize("format", ["py", "html", "pvsm"])
def test_export_names_a_cleaned_tables_original(wire, cleaned, tmp_path, format):
    result = wire.call("export", format=format, path=str(tmp_path / "out"))
    assert str(cleaned) in result["remarks"][-1]
    assert format == "pvsm" or str(cleaned) in (tmp_path / "out").read_text()


def test_cleaner_keeps_text_as_it_is(wire, tmp_path):
    (tmp_path / "t.csv").write_text('part;n\n6" pipe;1\n"a ""b"", c";2\n"two\nlines";3\nC:\\new;4\n')
    wire.call("open_data", path=str(tmp_path / "t.csv"))
    texts = wire.value("column = servermanager.Fetch(reader).GetColumn(0); list(map(column.GetValue, range(4)))")
    assert texts == repr(['6" pipe', 'a "b", c', "two\nlines", "C:\\new"])


def test_cleaner_says_when_it_takes_a_range_for_a_fortran_exponent(wire, tmp_path):
    (tmp_path / "t.csv").write_text("size,n\n0.5-100,1\n2,2\n")
    assert "0.5-100 is taken for" in " ".join(wire.call("open_data", path=str(tmp_path / "t.csv"))["notices"])


@pytest.mark.parametrize(
    "script, is_repeatable",
    [
        ("import random; seed = 3; x = random.random()", False),
        ("import random, numpy as np; random.seed(1); x = np.random.rand()", False),
        ("import random; random.seed(None); x = random.random()", False),
        ("import numpy as np; np.random.seed(1); x = np.random.rand()", True),
        ("import numpy as np; rng = np.random.default_rng(4); x = rng.random()", True),
        ("load = 3; x = 'open'", True),
    ],
)
def test_only_a_real_seed_makes_a_script_repeatable(wire, script, is_repeatable):
    wire.run(f"p = ProgrammableSource(Script={script!r}); p.UpdatePipeline()")
    assert wire.restore(wire.run("Delete(p)"))["exact"] == is_repeatable


@pytest.mark.core
def test_hdf5_file_of_no_known_kind_reaches_no_reader_in_this_paraview(wire, tmp_path):
    (tmp_path / "other.h5").write_bytes((INPUTS / "vtkhdf.h5").read_bytes().replace(b"VTKHDF", b"OTHERS"))
    with pytest.raises(WireError, match="describe its arrays in an XDMF file"):
        wire.call("open_data", path=str(tmp_path / "other.h5"))
    assert wire.call("open_data", path=str(INPUTS / "vtkhdf.hdf"))["ok"]


@pytest.mark.core
def test_vtkhdf_file_opens_under_any_extension(wire):
    assert [wire.call("open_data", path=str(INPUTS / name))["ok"] for name in ("vtkhdf.h5", "vtkhdf.hdf")] == [True] * 2
