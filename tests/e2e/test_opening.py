"""Files as solvers and instruments write them."""

import json
import math
import re
import shutil

import pytest
from harness import SOURCE, WireError, until

INPUTS = SOURCE / "tests/fixtures/inputs"
COLUMNS = """import json; t = servermanager.Fetch(reader)
columns = map(t.GetColumn, range(t.GetNumberOfColumns()))
print(json.dumps({c.GetName(): [c.GetValue(i) for i in range(t.GetNumberOfRows())] for c in columns}))"""
TABLES = {
    "savetxt.txt": {"x": [0, 1, 2], "y": [0, 0, 1], "T": [300.5, 301.5, 302.5]},
    "coefficient.dat": {"Time": [1, 2, 3], "Cd": [0.41, 0.39, 0.38], "Cl": [0.12, 0.13, 0.135]},
    "cols.dat": {"x": [0, 1], "y": [0, 0], "T": [300.5, 301.5]},
    "line_T.xy": {"Column 1": [0, 0.1, 0.2], "Column 2": [300.5, 301.5, 302.5]},
    "forces.txt": {"Time": [0.1, 0.2, 0.3], "forces_pressure_x": [1.5, 1.6, 1.7], "forces_pressure_y": [0.2, 0.3, 0.4]}
    | {"forces_pressure_z": [0] * 3, "forces_viscous_x": [0.1] * 3, "forces_viscous_y": [0.01, 0.02, 0.03]}
    | {"forces_viscous_z": [0] * 3},
    "probes/p": {"Time": [0.1, 0.2, 0.3], "Probe 0": [101.5, 102.5, 103.5], "Probe 1": [99.5, 98.5, 97.5]},
    "fortran_d.txt": {"t": [1, 2, 3], "conc": [1500, 0.025, 35]},
    "fortran_noE.txt": {"t": [0, 1, 2, 3, 4], "conc": [2.5, 0.31e-12, 0.44e-63, 0.58e-104, 0.12]},
    "pumps.csv": {"pump": ["Pump #1", "Pump #2"], "flow": [2.5, 3.5], "path": ["C:\\temp\\new", "D:\\run"]},
    "below_limit.csv": {"site": ["A", "B", "C"], "conc": ["<0.01", "2", "3"]},
}


def opened(wire, name, **params):
    result = wire.call("open_data", path=str(INPUTS / name), **params)
    assert result["ok"], result["error"]
    return result


def arrays(result, association="points"):
    return result["source"]["outputs"][0]["arrays"][association]


def values_over_time(wire, array):
    return [step["range"] for step in wire.call("array_statistics", array=array, over_time=True)["over_time"]]


@pytest.mark.parametrize("name", TABLES)
def test_table_has_its_columns(wire, name):
    opened(wire, name)
    columns = json.loads(wire.run(COLUMNS)["stdout"])
    assert list(columns) == list(TABLES[name])
    assert all(columns[key] == pytest.approx(values, rel=1e-12, abs=0) for key, values in TABLES[name].items())


@pytest.mark.parametrize("params", [{"name": "heat_*.vtu"}, {"name": "heat_0.1.vtu", "series": True}, {"name": ""}])
def test_series_is_in_the_order_of_its_real_numbers(wire, params):
    assert opened(wire, **params | {"name": "decimal_series/" + params["name"]})["source"]["name"] == "heat_*.vtu"
    assert [low for low, _ in values_over_time(wire, "T")] == pytest.approx([0.05, 0.1, 0.15, 0.2, 1, 1.5])


@pytest.mark.core
def test_series_may_have_two_numbers_that_change(wire):
    assert len(opened(wire, "two_numbers/run_ts_0_t_0.000000.vtu", series=True)["source"]["time_steps"]) == 3


def test_series_names_what_it_leaves_out(wire, tmp_path):
    for name in ("run1_0.vtu", "run1_1.vtu", "run2_0.vtu"):
        shutil.copy(INPUTS / "coll/s0.vtu", tmp_path / name)
    result = opened(wire, tmp_path / "run1_0.vtu", series=True)
    assert len(result["source"]["time_steps"]) == 2 and "run2_0.vtu" in " ".join(result["notices"])


@pytest.mark.parametrize(
    "name", ["foam_serial", "foam_serial/system/controlDict", "foam_parallel/case.foam", "foam_partly/case.foam"]
)
@pytest.mark.core
def test_foam_case_has_all_its_times(wire, name):
    source = opened(wire, name)["source"]
    assert source["time_steps"] == [100, 200] and values_over_time(wire, "p")[1] == [200, 203]
    assert source["outputs"][0]["time"] == 200 and "patch/inlet" in source["not_loaded"]["MeshRegions"]


def test_field_of_a_later_time_is_not_called_unloaded(wire, tmp_path):
    case = shutil.copytree(SOURCE / "tests/fixtures/runs/step", tmp_path / "case")
    shutil.copytree(case / "107", case / "50", ignore=shutil.ignore_patterns("wallShearStress"))
    source = wire.call("open_data", path=str(case))["source"]
    assert "wallShearStress" in source["outputs"][0]["arrays"]["cells"] and "CellArrays" not in source["not_loaded"]


def test_transient_foam_case_says_that_its_start_is_left_out(wire, tmp_path):
    case = shutil.copytree(SOURCE / "tests/fixtures/runs/step", tmp_path / "case")
    shutil.copytree(case / "107", case / "200")
    (case / "system/fvSchemes").write_text("ddtSchemes { default Euler; }")
    assert "The start at 0 is left out" in wire.call("open_data", path=str(case))["notices"][0]


def test_foam_case_tells_its_last_time_and_that_its_pressure_is_kinematic(wire):
    reply = opened(wire, "foam_serial")
    assert "The last time is 200" in reply["notices"][0] and reply["source"]["outputs"][0]["units"]["p"] == "m^2/s^2"


@pytest.mark.core
def test_each_block_path_selects_its_block(wire):
    regions = ["internalMesh", "patch/inlet", "patch/outlet"]
    paths = opened(wire, "foam_serial", properties={"MeshRegions": regions})["source"]["outputs"][0]["block_paths"]
    cells = f"[len(post.points(ExtractBlock(reader, Selectors=[path]), association='cells')) for path in {paths}]"
    assert wire.value(cells) == "[4, 1, 1]"


def test_foam_case_that_is_asked_for_its_time_zero_gets_it(wire):
    result = opened(wire, "foam_serial", properties={"SkipZeroTime": 0})
    for mend in re.findall("time 0 is missing.*Mend: `(.*)`", "\n".join(result["hints"] + result["notices"])):
        wire.run(mend)
    assert values_over_time(wire, "p")[0] == [0, 0]


def test_foam_case_that_starts_with_a_bare_mesh_names_its_later_fields(wire, tmp_path):
    case = shutil.copytree(INPUTS / "foam_serial", tmp_path / "case")
    shutil.copytree(case / "constant/polyMesh", case / "1/polyMesh")
    assert "The time 1 has only a mesh. The last has: p." in wire.call("open_data", path=str(case))["notices"]


def test_template_that_hides_a_foam_field_gets_a_hint(wire, tmp_path):
    case = shutil.copytree(INPUTS / "foam_serial", tmp_path / "case")
    shutil.copy(case / "100/p", case / "0/p.orig")
    wire.call("open_data", path=str(case))
    wire.run("reader.SkipZeroTime = 0; ReloadFiles(reader)")
    assert "p.orig" in " ".join(wire.call("measure", array="p")["hints"])


def test_mesh_that_is_loaded_whole_and_by_region_gets_a_hint(wire, tmp_path):
    case = shutil.copytree(INPUTS / "foam_serial", tmp_path / "case")
    shutil.copytree(case / "constant/polyMesh", case / "constant/solid/polyMesh")
    for time in ("100", "200"):
        (case / time / "solid").mkdir()
        shutil.copy(case / time / "p", case / time / "solid")
    result = wire.call("open_data", path=str(case))
    [mend] = re.findall("loaded twice.*Mend: `(.*)`", "\n".join(result["hints"] + result["notices"]))
    wire.run(mend)
    assert wire.call("measure", array="p")["volume"] == pytest.approx(4)


@pytest.mark.parametrize("name", ["pages.tif", "stack/slice_*.tif", "stack"])
@pytest.mark.core
def test_pages_and_slices_make_a_volume(wire, name):
    result = opened(wire, name)
    assert result["source"]["outputs"][0]["points"] == 8 * 6 * 5 and list(arrays(result).values()) == [[0, 40]]


@pytest.mark.core
def test_netcdf_offers_its_other_dimensions(wire):
    first = opened(wire, "ocean.nc")
    assert "ssh" in arrays(first, "cells") and "NetCDFCAMreader" in first["other_readers"]
    second = opened(wire, "ocean.nc", properties={"Dimensions": first["source"]["not_loaded"]["variables"]["temp"]})
    low, high = arrays(second, "cells")["temp"]
    assert 8 <= low < high <= 12


@pytest.mark.core
def test_raw_volume_asks_for_its_size_and_type(wire):
    with pytest.raises(WireError, match="size and type") as request:
        opened(wire, "block_8x6x4_uint8.raw")
    properties = json.loads(str(request.value).partition("suggests ")[2])
    assert list(arrays(opened(wire, "block_8x6x4_uint8.raw", properties=properties)).values()) == [[0, 191]]


def test_raw_volume_of_another_size_is_refused(wire):
    with pytest.raises(WireError, match="take 384 bytes; the file has 192"):
        opened(wire, "block_8x6x4_uint8.raw", properties={"DataExtent": [0, 7, 0, 5, 0, 3], "DataScalarType": "short"})


def test_tecplot_with_fortran_exponents_has_its_values(wire):
    assert arrays(opened(wire, "plate_d.dat"))["T"] == [300, 330]


def test_read_that_goes_wrong_fails_with_its_cause(wire):
    result = wire.call("open_data", path=str(INPUTS / "legacy_nan.vtk"))
    assert not result["ok"] and "nan" in result["hints"][0] and wire.sources() == []


@pytest.mark.parametrize(
    "name, next_move",
    [("no_h5.xdmf", "no_h5.h5, which is missing"), ("tri.msh", "GmshIO"), ("coll/packed.vtu.gz", "gzip.open")],
)
def test_file_that_cannot_be_opened_gets_the_next_move(wire, name, next_move):
    with pytest.raises(WireError, match=next_move):
        opened(wire, name)


def test_state_file_points_to_load_state(wire, tmp_path):
    wire.run(f"SaveState({str(tmp_path / 'a.pvsm')!r})")
    with pytest.raises(WireError, match="LoadState"):
        opened(wire, tmp_path / "a.pvsm")


@pytest.mark.core
def test_content_outranks_the_extension(wire, tmp_path):
    shutil.copy(INPUTS / "coll/s0.vtu", tmp_path / "mesh.vtp")
    assert opened(wire, tmp_path / "mesh.vtp")["reader"] == "XMLUnstructuredGridReader"


def test_empty_read_is_a_failure(wire):
    result = wire.call("open_data", path=str(INPUTS / "ocean.nc"), reader="NetCDFCAMReader")
    assert not result["ok"] and "found no data" in result["error"]


def test_next_reader_is_tried_when_one_gives_nothing(wire, tmp_path):
    (tmp_path / "a.nc").write_bytes((INPUTS / "ocean.nc").read_bytes() + b"ncol")  # As CAM's files have it.
    result = opened(wire, tmp_path / "a.nc")
    assert result["reader"] == "NetCDFReader" and "NetCDFCAMreader gave nothing" in result["notices"][0]


def test_collection_that_lacks_some_files_says_so(wire, tmp_path):
    shutil.copytree(INPUTS / "coll", tmp_path / "coll")
    (tmp_path / "coll/s2.vtu").unlink()
    assert "s2.vtu" in opened(wire, tmp_path / "coll/good.pvd")["hints"][0]


@pytest.mark.core
def test_statistics_count_the_missing_apart(wire):
    opened(wire, "gaps.csv")
    found = wire.call("array_statistics", array="T", bins=3)
    assert (found["count"], found["missing"], found["bin_counts"], found["percentiles"]["50"]) == (4, 6, [1, 1, 2], 25)


def test_large_coordinates_keep_their_digits(wire):
    assert arrays(opened(wire, "sites.csv"), "rows")["y"] == [5412345.75, 5412349.5]
    percentiles = list(wire.call("array_statistics", array="y")["percentiles"].values())
    assert len(set(percentiles)) == 9 and 5412345.75 < percentiles[0] and percentiles[-1] < 5412349.5


def test_saving_with_too_few_digits_gets_a_hint(wire, tmp_path):
    opened(wire, "sites.csv")
    code = f"SaveData({str(tmp_path / 'a.csv')!r}, TableToPoints(reader, XColumn='x', YColumn='y', ZColumn='z'){{}})"
    assert "Precision" in wire.run(code.format(""))["hints"][0]
    assert wire.run(code.format(", Precision=12"))["hints"] == []


def test_hidden_filter_answers_for_the_present_time(wire):
    opened(wire, "coll/good.pvd")
    wire.run("c = Calculator(reader, Function='T*2'); c.UpdatePipeline(0.5)")
    wire.run("GetAnimationScene().GoToLast()")
    found = wire.call("array_statistics", array="Result")
    assert (found["range"][1], found["time"]) == (60, 4)


def test_points_outside_the_data_are_missing(wire):
    opened(wire, "legacy.vtk")
    wire.run("PlotOverLine(reader, Point1=[-1, 0.5, 0], Point2=[1, 0.5, 0])")
    found = wire.call("array_statistics", array="p")
    assert (found["count"], found["missing"]) == (501, 500) and math.isclose(found["percentiles"]["50"], 6.5)


@pytest.mark.parametrize("ending", ["", "; p.UpdatePipeline()"])
def test_probe_that_misses_gets_a_hint(wire, ending):
    opened(wire, "legacy.vtk")
    assert "outside" in wire.run("p = ProbeLocation(reader); p.ProbeType.Center = [0.5, 0.5, 0.2]" + ending)["hints"][0]
    assert wire.call("measure", source="legacy.vtk", array="p", point=[0.5, 0.5, 0.2])["value"] is None


def test_last_time_of_a_foam_case_is_the_largest_number(wire, tmp_path):
    case = shutil.copytree(INPUTS / "foam_serial", tmp_path / "case")
    (case / "100").rename(case / "9")
    assert "The last time is 200" in " ".join(wire.call("open_data", path=str(case))["notices"])


def test_open_data_records_one_readable_line(wire):
    result = opened(wire, "coll/s0.vtu")
    assert result["code"] == wire.history()[-1]["code"] == f"reader = post.open('{INPUTS}/coll/s0.vtu', show=True)\n"


@pytest.mark.core
def test_step_that_opens_data_describes_it(mcp):
    code = f"case = post.open('{INPUTS}/foam_serial'); post.result('p', post.measure(case, 'p', part='inlet')['area'])"
    text = mcp.text("execute_paraview_code", code=code)
    assert '"parts":["internalMesh",' in text and "p = 1" in text and "The last time is 200" in text


def test_reload_by_hand_renews_a_cleaned_copy(paraview, wire, tmp_path):
    (tmp_path / "t.csv").write_text("# Run 7\nx;y\n1,5;2,5\n")
    wire.run(f"t = post.open({str(tmp_path / 't.csv')!r}); SetActiveSource(t)")
    (tmp_path / "t.csv").write_text("# Run 8\nx;y\n1,5;7,5\n")
    paraview.menu("menu_File", "Reload Files")
    paraview.answer("Reload existing file(s)")
    until(lambda: wire.value("float(post.values(t, 'y')[0])") == "7.5")


def test_cleaned_copy_is_no_file_of_the_step(wire):
    result = wire.run(f"table = post.open('{INPUTS}/forces.txt')")
    assert result["effects"] == [] and result["results"] == [] and "cleaned copy" in result["notices"][0]


@pytest.mark.core
def test_each_part_and_block_path_of_an_exodus_file_selects_its_cells(wire, tmp_path):
    file = tmp_path / "blocks.e"
    wire.run(
        "halves = [Wavelet(WholeExtent=[x, x + n, 0, 1, 0, 1]) for x, n in ((0, 1), (1, 2))]\n"
        "from vtkmodules.vtkIOExodus import vtkExodusIIWriter\n"
        "writer, blocks = vtkExodusIIWriter(), GroupDatasets(Input=[Tetrahedralize(half) for half in halves])\n"
        "writer.SetInputData(servermanager.Fetch(blocks)); writer.SetFileName(path); writer.Write()",
        arguments={"path": str(file)},
    )
    output = opened(wire, file)["source"]["outputs"][0]
    by_part = f"[post.measure(reader, 'RTData', part=name)['volume'] for name in {output['parts']}]"
    extracts = f"(ExtractBlock(reader, Selectors=[path]) for path in {output['block_paths']})"
    by_path = f"[post.measure(extract, 'RTData')['volume'] for extract in {extracts}]"
    assert wire.value(by_part) == wire.value(by_path) == "[1.0, 2.0]"


@pytest.mark.core
def test_setting_the_time_after_going_to_the_last_moves_the_data(wire):
    opened(wire, "coll/good.pvd")
    code = "scene = GetAnimationScene(); scene.AnimationTime = 0; scene.GoToLast(); scene.AnimationTime = 0"
    assert wire.value(code + "; post.measure(reader, 'T')['time'] == reader.TimestepValues[0]") == "True"


def test_readers_warning_stays_with_later_answers(wire, tmp_path):
    text = (INPUTS / "plate_d.dat").read_text().replace("D+", "E+")
    (tmp_path / "a.dat").write_text(re.sub("(?i)zone ", "ZONE PARENTZONE=1, ", text))
    step = opened(wire, tmp_path / "a.dat")
    wire.call("undo")
    wire.restore(step, "after")
    [caveat] = wire.call("measure", array="T")["caveats"]
    assert (caveat["code"], caveat["severity"]) == ("reader_warning", "doubt") and "PARENTZONE" in caveat["text"]


def test_field_that_the_reader_hides_is_loaded_or_named(wire, tmp_path):
    case = shutil.copytree(INPUTS / "foam_serial", tmp_path / "case")
    for time in ("100", "200"):
        (case / time / "q_0").write_text((case / time / "p").read_text().replace("object p", "object q_0"))
    result = opened(wire, case)
    assert "q_0" in arrays(result, "cells") or "hides q_0" in result["hints"][0]
