"""Writes small cases for OpenFOAM and SU2, and solves them."""

import math
import os
import pathlib
import subprocess

SOLVERS = pathlib.Path(__file__).parents[2] / "scripts/solvers"
KINEMATIC = {"U": "0 1 -1 0", "p": "0 2 -2 0"}
ABSOLUTE = {"U": "0 1 -1 0", "p": "1 -1 -2 0", "T": "0 0 0 1"}


def run(solver, folder, command):
    """ParaView's libraries and Python are kept away from the solver."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("LD_", "PYTHON"))}
    variables["HOME"] = os.environ.get("HOME_WITH_SOLVERS", os.environ["HOME"])
    done = subprocess.run([SOLVERS, solver, "bash", "-ec", command], cwd=folder, env=variables, capture_output=True)
    assert not done.returncode, [done.stderr[-2000:], *(log.read_text()[-1500:] for log in folder.glob("log.*"))]


def write(path, text, kind="dictionary"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"FoamFile {{ version 2.0; format ascii; class {kind}; object {path.name}; }}\n{text}\n")


def functions(density):
    def surface(name, operation, fields):
        place = f"regionType patch; name {name.partition('_')[0]}; writeFields no;"
        return (
            f"{name} {{ type surfaceFieldValue; libs (fieldFunctionObjects); {place} {operation}; fields ({fields}); }}"
        )

    fields, rho = ("p", f"rho rhoInf; rhoInf {density};") if density else ("p T", "")
    return "\n".join(
        [
            "shear { type wallShearStress; libs (fieldFunctionObjects); writeControl writeTime; }",
            "" if density else "heat { type wallHeatFlux; libs (fieldFunctionObjects); patches (floor); }",
            f"floor {{ type forces; libs (forces); patches (floor); {rho} CofR (0.1 0.2 0); }}",
            surface("outlet_flow", "operation sum", "phi"),
            surface("inlet_mean", "operation areaAverage", fields),
            surface("floor_integral", "operation areaIntegrate", fields),
            surface("outlet_bulk", "operation weightedAverage; weightField phi", fields + " U"),
            "volume { type volFieldValue; libs (fieldFunctionObjects); operation volAverage;",
            "writeFields no; fields (p); }",
        ]
    )


def channel(case, speed=1, viscosity=0.01, density=1, bump=0, cells=(24, 10, 1), iterations=2000, format="ascii"):
    """It is 1 m long, 0.1 m high and 0.1 m deep. Without a density, its fluid is air, which the floor heats."""
    corners = " ".join(f"({x} {y} {z})" for z in (0, 0.1) for x, y in ((0, 0), (1, 0), (1, 0.1), (0, 0.1)))
    arcs = f"arc 0 1 (0.5 {bump} 0) arc 4 5 (0.5 {bump} 0.1)" if bump else ""
    faces = {"inlet": "(0 4 7 3)", "outlet": "(1 2 6 5)", "floor": "(0 1 5 4)", "roof": "(3 7 6 2)"}
    faces["sides"] = "(0 3 2 1) (4 5 6 7)"
    types = {"inlet": "patch", "outlet": "patch", "sides": "empty" if cells[2] == 1 else "wall"}
    patches = " ".join(f"{name} {{ type {types.get(name, 'wall')}; faces ({some}); }}" for name, some in faces.items())
    block = f"hex (0 1 2 3 4 5 6 7) ({' '.join(map(str, cells))}) simpleGrading (1 1 1)"
    write(
        case / "system/blockMeshDict", f"vertices ({corners}); blocks ({block}); edges ({arcs}); boundary ({patches});"
    )
    program = "simpleFoam" if density else "rhoSimpleFoam"
    write(
        case / "system/controlDict",
        f"application {program}; startFrom latestTime; stopAt endTime; endTime {iterations}; deltaT 1;\n"
        f"writeControl timeStep; writeInterval {iterations}; writeFormat {format}; writePrecision 10;\n"
        f"functions {{\n{functions(density)}\n}}",
    )
    write(
        case / "system/fvSchemes",
        "ddtSchemes { default steadyState; } gradSchemes { default Gauss linear; }\n"
        'divSchemes { default Gauss linear; "div\\(phi,(e|Ekp)\\)" bounded Gauss upwind; }\n'
        "laplacianSchemes { default Gauss linear corrected; } interpolationSchemes { default linear; }\n"
        "snGradSchemes { default corrected; }",
    )
    write(
        case / "system/fvSolution",
        "solvers { p { solver PCG; preconditioner DIC; tolerance 1e-11; relTol 0.01; }\n"
        '"(U|e)" { solver PBiCGStab; preconditioner DILU; tolerance 1e-11; relTol 0.05; } }\n'
        'SIMPLE { residualControl { "(p|U|e)" 1e-7; } }\n'
        "relaxationFactors { fields { p 0.3; rho 0.5; } equations { U 0.7; e 0.7; } }",
    )
    write(case / "system/decomposeParDict", "numberOfSubdomains 3; method simple; coeffs { n (1 3 1); }")
    write(case / "constant/turbulenceProperties", "simulationType laminar;")
    if density:
        write(case / "constant/transportProperties", f"transportModel Newtonian; nu {viscosity};")
    else:
        write(
            case / "constant/thermophysicalProperties",
            "thermoType { type hePsiThermo; mixture pureMixture; transport const; thermo hConst;\n"
            "equationOfState perfectGas; specie specie; energy sensibleInternalEnergy; }\n"
            "mixture { specie { molWeight 28.9; } thermodynamics { Cp 1005; Hf 0; }\n"
            f"transport {{ mu {viscosity}; Pr 0.7; }} }}",
        )
    free, level = "zeroGradient", 0 if density else 1e5
    fixed = "fixedValue; value uniform {}".format
    conditions = {
        "U": ("(0 0 0)", {".*": "noSlip", "inlet": fixed(f"({speed} 0 0)"), "outlet": free}),
        "p": (level, {".*": free, "outlet": fixed(level)}),
        "T": (300, {".*": free, "inlet": fixed(300), "floor": fixed(350)}),
    }
    for name, dimensions in (KINEMATIC if density else ABSOLUTE).items():
        inside, kinds = conditions[name]
        boundary = " ".join(f'"{patch}" {{ type {kind}; }}' for patch, kind in kinds.items())
        boundary += " sides { type empty; }" * (cells[2] == 1)
        text = f"dimensions [{dimensions} 0 0 0];\ninternalField uniform {inside};\nboundaryField {{ {boundary} }}"
        write(case / "0" / name, text, "volVectorField" if name == "U" else "volScalarField")
    run("openfoam", case, f"blockMesh >log.blockMesh; {program} >log.{program}")
    return case


def ellipse(case, thickness, options):
    """A body with a chord of 1 in a round far field, solved by SU2."""
    around, outwards = 48, 20
    points = [
        (0.5 * growth * math.cos(angle), (0.5 * growth - 0.5 + thickness / 2) * math.sin(angle))
        for growth in (1.2**ring for ring in range(outwards))
        for angle in (2 * math.pi * at / around for at in range(around))
    ]
    edges = [(at, (at + 1) % around) for at in range(around)]
    rings = [around * ring for ring in range(outwards)]
    quads = [f"9 {low + a} {low + around + a} {low + around + b} {low + b}" for low in rings[:-1] for a, b in edges]
    lines = ["NDIME= 2", f"NELEM= {len(quads)}", *quads, f"NPOIN= {len(points)}", *(f"{x} {y}" for x, y in points)]
    lines.append("NMARK= 2")
    for name, low in (("body", 0), ("far", rings[-1])):
        lines += [f"MARKER_TAG= {name}", f"MARKER_ELEMS= {around}", *(f"3 {low + a} {low + b}" for a, b in edges)]
    case.mkdir()
    (case / "mesh.su2").write_text("\n".join(lines) + "\n")
    usual = {
        "MESH_FILENAME": "mesh.su2",
        "MARKER_FAR": "(far)",
        "MARKER_MONITORING": "(body)",
        "MARKER_PLOTTING": "(body)",
        "CONV_NUM_METHOD_FLOW": "ROE",
        "MUSCL_FLOW": "NO",
        "TIME_DISCRE_FLOW": "EULER_IMPLICIT",
        "CFL_NUMBER": 50,
        "ITER": 3000,
        "CONV_RESIDUAL_MINVAL": -6,
        "HISTORY_OUTPUT": "(ITER, RMS_RES, AERO_COEFF)",
        "OUTPUT_FILES": "(PARAVIEW, SURFACE_PARAVIEW)",
    }
    (case / "case.cfg").write_text("".join(f"{name}= {value}\n" for name, value in (usual | options).items()))
    run("su2", case, "SU2_CFD case.cfg >log.su2")
    return case
