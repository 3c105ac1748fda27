"""What an answer says about itself. A doubt could change a conclusion; a note only says what was done or assumed."""

from typing import Iterable

Caveat = dict[str, str]
NOTE, DOUBT = "note", "doubt"

# By code, the severity and what it means.
KINDS = {
    "missing_values": (DOUBT, "The array is NaN in a part of what was measured, which is left out"),
    "outside_data": (NOTE, "A part of the line lies outside the data"),
    "runaway": (DOUBT, "A value is 10,000 times the 99th percentile, or as large as a fill value"),
    "overlap": (DOUBT, "Cells cover some of the space twice"),
    "masked": (NOTE, "Halo cells or overset holes are left out, as the file marks them"),
    "left_out": (NOTE, "Shells, beams, particles, series, fields or times are not in this number"),
    "not_loaded": (DOUBT, "The reader has not loaded all levels or blocks"),
    "lacking_blocks": (DOUBT, "Blocks that lack the array are left out"),
    "unmatched": (DOUBT, "A part of the mesh lies outside the one that is subtracted"),
    "folded_cells": (DOUBT, "Cells are folded over themselves"),
    "mended_cells": (NOTE, "Cells had their nodes in a wrong order, or too many nodes"),
    "few_cells": (NOTE, "Few cells resolve the region"),
    "nodal_range": (NOTE, "The range is that of the nodes of higher-order cells"),
    "mixed_winding": (NOTE, "Faces were turned to agree with the rest"),
    "unclear_side": (DOUBT, "The surface has no clear outside"),
    "open_surface": (NOTE, "The force depends on the level of the pressure"),
    "several_bodies": (DOUBT, "The force includes a far field, inlets or outlets"),
    "kinematic": (NOTE, "The force is divided by the density"),
    "not_dimensional": (NOTE, "SU2 has written its fields divided by reference values"),
    "lacks_density": (DOUBT, "A result in N or Pa is still divided by the density"),
    "doubtful_shear": (DOUBT, "The shear stress is zero, or its sign is not known"),
    "tensor_assumed": (NOTE, "A tensor's order or kind was assumed"),
    "meaningless_magnitude": (NOTE, "The components are no vector's"),
    "geometry_assumed": (DOUBT, "The coordinates are not what they are measured as"),
    "displaced": (NOTE, "The reader has moved the points by the displacement"),
    "other_time": (DOUBT, "The data is of another time than the one that was asked for"),
    "missing_time": (DOUBT, "A case of a study lacks the time that its task asks for"),
    "times_left_out": (DOUBT, "Some of the run's times cannot be read"),
    "times_unknown": (NOTE, "The times are only counted"),
    "uncorrected": (DOUBT, "The reader gets something wrong that `post.open` corrects"),
    "share": (NOTE, "The model is a wedge, a half or a 2D slab of the whole"),
    "rounded": (NOTE, "The force is small beside the rounding of an absolute pressure"),
    "solver_disagrees": (DOUBT, "The solver's own value for the same question is another"),
    "pressure_alone": (NOTE, "The solver's own force has the friction too, which `shear=False` has left out"),
    "other_density": (NOTE, "The solver's own force differs by the density that was passed, and by nothing else"),
    "not_converged": (DOUBT, "A steady run had not converged at this iteration"),
    "diverged": (DOUBT, "The run has diverged or crashed"),
    "initial_condition": (DOUBT, "The data is what the run started from"),
    "unfinished_time": (DOUBT, "The time is still being written"),
    "no_limit": (DOUBT, "A value does not converge as the mesh is refined"),
    "implausible_order": (DOUBT, "The meshes are too coarse to extrapolate from"),
    "slight_refinement": (DOUBT, "Two meshes differ by a factor under 1.3"),
    "drifting": (DOUBT, "A signal has not settled"),
    "start_up": (NOTE, "A mean over time includes the start-up of a signal that settles later"),
    "too_short": (DOUBT, "A signal is too short for an error bar"),
    "too_sparse": (DOUBT, "A signal has under four samples in a cycle"),
    "reader_warning": (DOUBT, "The reader or a filter complained"),
}


def caveat(code: str, text: str) -> Caveat:
    return {"code": code, "severity": KINDS[code][0], "text": text}


def merged(earlier: list[Caveat], later: Iterable[Caveat]) -> list[Caveat]:
    """Of a kind that comes again, as at each time step, only the first are kept."""
    known = {one["code"] for one in earlier}
    return earlier + [one for one in later if one["code"] not in known]


def as_fields(caveats: list[Caveat]) -> dict[str, object]:
    """An answer's `caveats` and `hints`, with the doubts first."""
    ordered = sorted({one["text"]: one for one in caveats}.values(), key=lambda one: one["severity"] != DOUBT)
    return {"caveats": ordered, "hints": [one["text"] for one in ordered]}
