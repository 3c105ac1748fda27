"""Runs in a plain pvpython: solves seeded cases, hides the solver's own values, and compares ours with them."""

import pathlib
import random
import re
import shutil

import numpy
import paraview_post as post
import solver_cases
from numpy.testing import assert_allclose


def same(found, expected, share=1e-5):
    assert_allclose(found, expected, rtol=0, atol=share * numpy.linalg.norm(expected))


def doubts(answer):
    return {one["code"] for one in answer["caveats"] if one["severity"] == "doubt"}


def seeded_channel(seed, **given):
    draw = random.Random(seed).uniform
    drawn = {"speed": draw(0.5, 2), "viscosity": draw(0.005, 0.02), "density": draw(1, 1000), "bump": draw(0.01, 0.04)}
    return solver_cases.channel(pathlib.Path("case").absolute(), **drawn | given), (drawn | given)["density"]


def hide_functions(case):
    """Gives the numbers in the last row of each table."""
    tables = {path.parts[-3] + "/" + path.stem: path for path in case.glob("postProcessing/*/*/*.dat")}
    rows = {name: path.read_text().splitlines()[-1] for name, path in tables.items()}
    shutil.rmtree(case / "postProcessing")
    control = case / "system/controlDict"
    control.write_text(control.read_text().partition("functions")[0])
    return {name: [float(word) for word in re.findall(r"-?\d[-+.\de]*", row)[1:]] for name, row in rows.items()}


def compare(case, density):
    own, source = hide_functions(case), post.open(case)
    force = post.measure(source, "p", part="floor", force=True, shear=True, about=[0.1, 0.2, 0], density=density)
    same(force["force"], own["floor/force"][:3])
    same(force["shear_force"], own["floor/force"][6:9])
    same(force["moment"], own["floor/moment"][:3])
    flow = post.measure(source, "U", part="outlet")
    same(flow["flux" if density else "mass_flow"], own["outlet_flow/surfaceFieldValue"])
    same(post.measure(source, "p", part="inlet")["mean"], own["inlet_mean/surfaceFieldValue"][0])
    same(post.measure(source, "p", part="floor")["integral"], own["floor_integral/surfaceFieldValue"][0])
    same(post.measure(source, "U", part="outlet", weight="flux")["mean"], own["outlet_bulk/surfaceFieldValue"][-3:])
    same(post.measure(source, "p")["mean"], own["volume/volFieldValue"])
    assert not doubts(force) and "solver_value" not in force and post.about(source)["run"] == "converged"
    return own, source


def check_incompressible_slab():
    compare(*seeded_channel(1))


def check_binary_duct_that_is_decomposed():
    case, density = seeded_channel(2, cells=(16, 9, 5), format="binary")
    solver_cases.run("openfoam", case, "decomposePar -latestTime >log.decomposePar; rm -r [1-9]*")
    compare(case, density)


def check_heated_gas():
    own, source = compare(*seeded_channel(3, density=None))
    same(post.measure(source, "T", part="outlet", weight="flux")["mean"], own["outlet_bulk/surfaceFieldValue"][1])
    same(post.measure(source, "wallHeatFlux")["integral"], own["heat/wallHeatFlux"][2])


def check_estimated_shear_of_a_turbulent_run_is_near_the_solvers():
    solver_cases.run(
        "openfoam",
        pathlib.Path(),
        "cp -r $CONDA_PREFIX/tutorials/incompressible/simpleFoam/pitzDaily/* .; blockMesh >log.blockMesh\n"
        "foamDictionary system/controlDict -entry endTime -set 100 >log.edit; simpleFoam >log.simpleFoam",
    )
    estimated = post.measure(post.open(pathlib.Path.cwd()), "p", force=True, shear=True)
    solver_cases.run("openfoam", pathlib.Path(), "simpleFoam -postProcess -func wallShearStress >log.shear")
    own = post.measure(post.open(pathlib.Path.cwd()), "p", force=True, shear=True)
    assert "estimated" in estimated["basis"] and "estimated" not in own["basis"]
    same(estimated["shear_force"], own["shear_force"], 0.03)


def check_wall_that_the_function_object_leaves_out_has_its_shear():
    case, density = seeded_channel(9)
    control = case / "system/controlDict"
    control.write_text(control.read_text().replace("type wallShearStress;", "type wallShearStress; patches (roof);"))
    solver_cases.run("openfoam", case, "rm -r [1-9]* postProcessing; simpleFoam >log.simpleFoam")
    found = post.measure(post.open(case), "p", part="floor", force=True, shear=True)
    same(found["shear_force"], hide_functions(case)["floor/force"][6:9], 0.03)


def check_patch_after_foam_to_vtk():
    case, density = seeded_channel(4)
    solver_cases.run("openfoam", case, "foamToVTK -latestTime >log.foamToVTK")
    found = post.measure(post.open(next(case.glob("VTK/*/boundary/floor.vtp"))), "p", force=True, shear=True)
    same(found["force"], hide_functions(case)["floor/force"][:3])
    assert found["solver_value"]["relative_difference"] < 1e-5 and found["units"]["force"] == "N"


def check_stopped_run_says_how_much_its_force_still_moves():
    case, _ = seeded_channel(5, iterations=20)
    found = post.measure(post.open(case), "p", part="floor", force=True, shear=True)
    forces = numpy.loadtxt(case / "postProcessing/floor/0/force.dat")[-3:, 1:4]
    share = float(
        re.search(r"force changed by \S+ \(([\d.]+)%\) between the iterations 18 and 20", found["hints"][0])[1]
    )
    same(share / 100, numpy.linalg.norm(numpy.ptp(forces, axis=0)) / numpy.linalg.norm(forces[-1]), 0.05)
    assert doubts(found) == {"not_converged"}


def su2_force(seed, options, shear):
    draw = random.Random(seed).uniform
    options = {"MACH_NUMBER": draw(0.3, 0.5), "AOA": draw(2, 6), "REF_AREA": draw(0.5, 2)} | options
    case = solver_cases.ellipse(pathlib.Path("case").absolute(), draw(0.2, 0.4), options)
    own = {name: column[-1] for name, column in post.history(case, "history").items()}
    (case / "history.csv").unlink()
    found = post.measure(post.open(case / "surface.vtu"), "Pressure", force=True, shear=shear)
    return found, own["RefForce"] * numpy.array([own["CFx"], own["CFy"], 0])


def check_su2_without_friction():
    found, own = su2_force(6, {"SOLVER": "EULER", "MARKER_EULER": "(body)"}, None)
    same(found["force"], own)
    assert not doubts(found), found["hints"]


def check_su2_with_friction_lacks_only_the_normal_stress():
    options = {"SOLVER": "NAVIER_STOKES", "REYNOLDS_NUMBER": 300, "MARKER_HEATFLUX": "(body, 0)"}
    found, own = su2_force(7, options, True)
    same(found["force"], own, 0.03)


def check_stopped_su2_run_is_a_doubt():
    assert doubts(su2_force(8, {"SOLVER": "EULER", "MARKER_EULER": "(body)", "ITER": 5}, None)[0]) == {"not_converged"}
