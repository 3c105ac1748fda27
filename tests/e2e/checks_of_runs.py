"""Runs in a plain pvpython: the stored output of OpenFOAM and SU2, against the solvers' own values."""

import gzip
import os
import pathlib
import re
import shutil

import numpy
import paraview_post as post
from numpy.testing import assert_allclose, assert_raises_regex
from paraview import simple
from paraview_post.solvers import foam_dictionary

RUNS = pathlib.Path(__file__).parents[1] / "fixtures/runs"
FILES = RUNS.parent / "solver-files"


def same(found, expected, share=1e-5):
    assert_allclose(found, expected, rtol=share)


def codes(answer, severity=None):
    return {one["code"] for one in answer["caveats"] if severity in (None, one["severity"])}


def copy(name, *left_out):
    return shutil.copytree(RUNS / name, pathlib.Path(name), ignore=shutil.ignore_patterns(*left_out))


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def force(source, part=None, array="p", **more):
    return post.measure(source, array, part=part, force=True, **{"shear": True} | more)


def check_about_tells_an_openfoam_case():
    about = post.about(post.open(RUNS / "half"))
    assert (about["name"], about["solver"], about["steady"]) == ("half", "OpenFOAM simpleFoam", True)
    assert about["parts"].items() >= {"sym": "symmetryPlane", "cylinder": "wall", "inlet": "patch"}.items()
    assert about["settings"].items() >= {"inlet.U": [0.2, 0, 0], "Aref": 0.001, "cells": 792, "outlet.p": 0}.items()
    assert about["run"] == "converged" and {"coeffs", "f_walls", "f_walls/moment", "probes/U"} <= {*about["histories"]}


def check_about_tells_an_su2_case():
    about = post.about(post.open(RUNS / "su2comp/surface.vtu"))
    assert (about["solver"], about["run"], about["settings"]["AOA"]) == ("SU2 NAVIER_STOKES", "converged", 5)
    assert about["parts"] == {"body": "wall", "far": "farfield"}


def check_about_tells_the_blocks_of_an_exodus_file():
    assert set(post.about(post.open(FILES / "displaced.e"))["parts"].values()) == {"block"}


def check_dictionary_follows_macros_and_includes_and_runs_no_code():
    pathlib.Path("values").write_text("speed (2 0 0); // A comment\nsmall 1e-3;")
    pathlib.Path("dict").write_text(
        '#include "values"\nbase { nu nu [0 2 -1 0 0 0 0] $small; }\nown { $base; U uniform $speed; }\n'
        'a #calc "system(\\"touch ran\\")";\nb #codeStream { code #{ os << 1; }; #}; };\nc #eval{ 2*3 };\n'
        "#if 1\nd 1;\n#else\nd 2;\n#endif\ne 1e-5 [m^2/s];\nf 10 [cSt];\ndiv(phi,U) Gauss;"
    )
    entries = foam_dictionary.read(pathlib.Path("dict"))
    known = {name: foam_dictionary.quantity_in(value) for name, value in (entries | entries["own"]).items()}
    assert [known[name] for name in ("nu", "U", *"abcdef")] == [1e-3, [2, 0, 0], None, None, None, None, 1e-5, None]
    assert entries["div(phi,U)"] == "Gauss" and not os.path.exists("ran")


def check_force_is_the_solvers_and_gives_its_coefficients():
    found = force(post.open(RUNS / "lasttime"), "cylinder")
    same(found["coefficients"]["Cd"], 5.47792)
    assert found["solver_value"]["relative_difference"] < 1e-5 and not codes(found, "doubt")
    assert found["measured"] == "cylinder, 24 faces, t = 129 (last)" and found["units"]["force"] == "N"


def check_sign_of_the_shear_belongs_to_the_field():
    for name, drag in (("cylinder", 1.108356e-4), ("upper", 3.40427e-4)):
        same(force(post.open(RUNS / f"foamToVTK/{name}.vtp"), shear="wallShearStress")["force"][0], drag)


def check_density_converts_pressure_and_shear():
    case = post.open(RUNS / "step")
    same(force(case, "upper", density=1000)["force"][0], 0.340427)
    found = post.measure(case, "p", part="inlet", density=1000)
    same([found["mean"], found["solver_value"]["value"]], 825.623)
    assert found["array_unit"] == "Pa" and post.measure(case, "p")["array_unit"] == "m^2/s^2"


def check_shear_follows_a_pressure_that_was_converted_by_hand():
    case = post.open(RUNS / "step")
    scaled = simple.Calculator(case, AttributeType="Cell Data", Function="1000 * p", ResultArrayName="Pa")
    same(force(scaled, "lower", "Pa")["force"][0], 0.277757)
    scaled.Function = "p * p"
    assert_raises_regex(ValueError, "not known to have the unit", force, scaled, "lower", "Pa")


def check_force_takes_the_cases_own_density():
    edit(copy("step", "postProcessing") / "system/controlDict", "rhoInf 1;", "rhoInf 1.2;")
    same(force(post.open("step"), "upper")["force"][0], 1.2 * 3.40427e-4)


def check_force_without_any_density_says_that_it_is_kinematic():
    edit(copy("step", "postProcessing") / "system/controlDict", "rho rhoInf; rhoInf 1;", "")
    found = force(post.open("step"), "upper")
    assert "kinematic" in codes(found) and found["units"]["force"] == "m^4/s^2"


def check_pressure_in_pascals_is_not_added_to_a_kinematic_shear():
    case = copy("step", "postProcessing")
    edit(case / "system/controlDict", "rho rhoInf; rhoInf 1;", "")
    assert_raises_regex(ValueError, "cannot be added", force, source := post.open(case), "lower", "pTot")
    same(force(source, "lower", "pTot", density=2)["shear_force"][0], 2 * 2.72471629e-04)


def check_values_near_a_wall_use_the_boundarys():
    case = post.open(RUNS / "step")
    near = post.measure(case, "U", point=[0.3, 0.002, 0.005])
    same([near["value"][0], near["solver_value"]["value"][0]], 0.0601048, 1e-4)
    assert abs(post.measure(case, "U", point=[0.3, 0, 0.005])["value"][0]) < 1e-7
    same(post.measure(case, "U", point=[0.3, 0.002, 0.005], association="cells")["value"][0], 0.0939138)
    line = post.measure(case, "U", line=[0.3, 0, 0.005, 0.3, 0.1, 0.005], component="x", samples=51)
    assert_allclose([line["values"][at] for at in (0, 1, 50)], [0, 0.0601048, 0], atol=1e-5)


def check_field_that_lives_on_walls_is_measured_there():
    nozzle = post.open(RUNS / "nozzle", properties={"MeshRegions": ["internalMesh", "patch/walls"]})
    heat = post.measure(nozzle, "wallHeatFlux")
    same([heat["integral"], heat["solver_value"]["value"]], 2381.63)
    assert heat["units"]["integral"] == "W" and post.measure(nozzle, "T")["max"] == 400
    same(post.measure(post.open(FILES / "wall_field"), "wallShearStress")["max"], 1.40901)


def check_flux_weight_and_mass_flow_come_from_phi():
    nozzle = post.open(RUNS / "nozzle")
    same(post.measure(nozzle, "T", part="outlet", weight="flux")["mean"], 326.089039, 1e-6)
    same(post.measure(nozzle, "U", part="outlet", weight="rho")["flux"], 0.05, 1e-7)
    same(post.measure(nozzle, "U", part="inlet")["mass_flow"], -0.05, 1e-7)


def check_flux_weight_on_a_plane_is_that_of_the_velocity():
    flow = simple.Calculator(simple.Wavelet(), Function="(coordsY + 10) * iHat", ResultArrayName="U")
    height = simple.Calculator(flow, Function="coordsY + 10", ResultArrayName="h")
    same(post.measure(height, "h", plane=[0.5, 0, 0, 1, 0, 0], weight="flux")["mean"], 40 / 3)
    assert_raises_regex(ValueError, "needs a surface", post.measure, height, "h", weight="flux")


def check_whole_case_lists_its_flows_and_their_balance():
    found = post.measure(post.open(RUNS / "step"), "U")
    same([found["flows"]["inlet"], found["flows"]["outlet"]], [-5e-4, 5e-4])
    assert len(found["flows"]) == 2 and abs(found["imbalance"]) < 1e-6


def check_compressible_force_has_no_word_of_density():
    found = force(post.open(RUNS / "nozzle"), "walls")
    same(found["force"][0], 37.0557635)
    assert "kinematic" not in codes(found) and not codes(found, "doubt")


def check_baffle_has_two_sides():
    found = force(post.open(FILES / "baffle"), shear=None, box=[0.5, 1.5, -1, 3, -1, 1])
    same(found["force"][0], 1.0435, 1e-4)
    assert not codes(found, "doubt")


def check_symmetry_plane_carries_no_force_and_is_named():
    found = force(post.open(RUNS / "half"), shear=None, box=[0.14, 0.26, 0.14, 0.26, -1, 1])
    same(found["force"][1], -2.101e-5, 3e-4)
    assert "half of the whole" in found["hints"][0] and "depth of 0.01" in found["hints"][0]


def check_wedge_says_its_share():
    case = post.open(RUNS / "wedge")
    sector, whole = (post.measure(case, "U", part="outlet", axis=axis) for axis in (None, "x"))
    assert "5°" in sector["hints"][0] and "72 times" in sector["hints"][0] and not whole["hints"]
    same([sector["flux"], whole["flux"] / 72], 2.1788936e-05)


def check_coefficient_is_converted_before_it_is_added_to_a_pressure():
    for name, drag in (("su2inc", 0.80251), ("su2comp", 0.13259)):
        found = force(post.open(RUNS / name / "surface.vtu"), array="Pressure")
        same(found["force"][0], drag, 0.01)
        same(found["solver_value"]["value"][0], drag, 5e-5)
        assert not codes(found, "doubt")
    same(found["coefficients"]["CL"], 0.2650167, 0.01)
    alone = shutil.copy(RUNS / "su2comp/surface.vtu", ".")
    same(force(post.open(alone), array="Pressure")["force"], found["force"])


def check_plane_flow_has_its_force_on_its_edges():
    found = force(
        post.open(RUNS / "su2comp/vol_solution.vtu"), array="Pressure_Coefficient", box=[-1, 1, -0.5, 0.5, -1, 1]
    )
    same(found["force"], [0.1742066, 0.2812701, 0], 0.01)


def check_laminar_shear_stands_in_for_one_that_was_not_saved():
    case = copy("step", "wallShearStress")
    found = force(post.open(case), "upper")
    same(found["force"][0], 3.40427e-4, 5e-3)
    assert "estimated" in found["basis"] and not codes(found, "doubt")
    edit(case / "constant/turbulenceProperties", "laminar", "RAS; RAS { RASModel kEpsilon; }")
    assert_raises_regex(ValueError, "kEpsilon", force, post.open(case), "upper")


def check_elastic_solid_is_steady_and_judged_by_its_iterations():
    edit((case := copy("step")) / "system/fvSchemes", "steadyState", "Euler; } d2dt2Schemes { default steadyState")
    (case / "constant/thermalProperties").write_text("thermalStress no;")
    (case / "constant/mechanicalProperties").write_text("E { type uniform; value 2e+11; }")
    (case / "log.simpleFoam").write_text("Iteration: 107\nGAMG:  Solving for p, Initial residual = 0.2,\nExecutionTime")
    found = post.about(case)
    assert (found["steady"], found["run"], found["settings"]["E"]) == (True, "not_converged", 2e11)


def check_times_at_which_an_array_is_not_written_are_left_out():
    case = copy("step")
    for time, lacking in (("200", "p"), ("250", "wallShearStress"), ("300", "")):
        shutil.copytree(case / "107", case / time, ignore=shutil.ignore_patterns(lacking))
    found = force(post.open(case), "upper", over_time=True)
    assert [step["time"] for step in found["over_time"]] == [107, 300] and "left_out" in codes(found)
    same([found["time_mean"]["force"][0], found["time_mean"]["area"]], [found["force"][0], found["area"]])


def check_disagreement_names_its_likely_cause():
    case = post.open(RUNS / "lasttime")
    assert "friction" in force(case, "cylinder", shear=None)["hints"][0]
    assert "took the density 1," in force(case, "cylinder", density=1000)["hints"][0]
    assert force(case, "cylinder", density=1000)["solver_value"]["relative_difference"] < 1e-5


def check_history_is_joined_across_a_restart():
    table = post.history(RUNS / "shed", "coeffs")
    assert (numpy.diff(table["Time"]) > 0).all() and table["Time"][0] < 1 and table["Time"][-1] == 8
    same(table["Cd"][table["Time"] >= 6].mean(), 3.11031, 1e-4)
    part = post.open(RUNS / "shed/postProcessing/coeffs/4/coefficient.dat")
    assert numpy.array_equal(post.history(part, "coeffs")["Cd"], table["Cd"])


def check_fields_of_another_run_disagree_with_the_table():
    shutil.copy(copy("lasttime") / "9/p", "lasttime/129/p")
    assert "different runs" in force(post.open("lasttime"), "cylinder")["hints"][0]


def check_second_run_replaces_the_first():
    case = copy("rerun")
    assert post.history(case, "A_inlet")["areaAverage(p)"].tolist() == [1.74854338]


def check_stopped_run_is_a_doubt_and_the_others_are_none():
    for case in sorted((RUNS / "sweep").iterdir()):
        doubts = codes(force(post.open(case), "upper", time="last"), "doubt")
        assert doubts == ({"not_converged"} if case.name == "U0.3" else set()), case


def check_residuals_judge_a_run_without_its_log():
    assert [post.about(copy(f"sweep/{name}", "log.*"))["run"] for name in ("U0.2", "U0.3")] == [
        "converged",
        "not_converged",
    ]
    assert post.about(copy("step", "log.*", "residuals"))["run"] == "unknown"


def check_wedge_converges_without_its_velocity_around_the_axis():
    assert post.about(RUNS / "wedge")["run"] == "converged"


def check_early_iteration_says_how_much_the_quantity_moved():
    case = post.open(RUNS / "lasttime")
    early, late = (post.measure(case, "p", time=time) for time in (9, 129))
    share = float(re.search(r"changed by \S+ \(([\d.]+)%", early["hints"][0])[1])
    same(share, 100 * abs(early["mean"] - late["mean"]) / abs(early["mean"]), 0.05)


def check_crashed_run_has_diverged():
    log = copy("sweep/U0.3") / "log.simpleFoam"
    log.write_text(log.read_text().replace("\nEnd", "\n#1  Foam::sigFpe::sigHandler(int) at ??:?"))
    assert "diverged" in codes(post.measure(post.open(log.parent), "p"), "doubt")


def check_initial_condition_is_a_doubt():
    case = post.open(RUNS / "step", properties={"SkipZeroTime": 0})
    assert codes(post.measure(case, "p", time=0), "doubt") == {"initial_condition"}


def check_time_that_is_still_being_written_is_a_doubt():
    case = copy("lasttime")
    (case / "129/U").unlink()
    assert "unfinished_time" in codes(post.measure(post.open(case), "p"), "doubt")


def check_compressed_case_gives_the_same():
    case = copy("nozzle")
    for file in [one for folder in ("0", "215", "constant") for one in (case / folder).rglob("*") if one.is_file()]:
        file.with_name(file.name + ".gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    source = post.open(case)
    same(post.measure(source, "T", part="outlet", weight="flux")["mean"], 326.089039, 1e-6)
    assert post.about(source)["settings"] == post.about(RUNS / "nozzle")["settings"]


def check_su2_folder_opens_its_volume_file():
    assert post.measure(post.open(RUNS / "su2comp"), "Mach")["source"] == "vol_solution.vtu"


def check_gas_properties_are_among_the_settings():
    assert {"Cp", "Pr", "molWeight"} <= post.about(post.open(RUNS / "nozzle"))["settings"].keys()


def check_friction_that_is_left_out_on_purpose_is_no_doubt():
    assert not codes(force(post.open(RUNS / "lasttime"), "cylinder", shear=False), "doubt")


def check_su2_run_without_dimensions_says_so():
    assert "not_dimensional" in codes(post.measure(post.open(RUNS / "su2inc"), "Pressure"), "note")
    assert "not_dimensional" not in codes(post.measure(post.open(RUNS / "su2comp"), "Pressure"), "note")


def check_folder_with_only_tables_points_to_history():
    assert_raises_regex(ValueError, "post.history", post.open, RUNS / "shed")
