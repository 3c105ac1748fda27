"""The fields of a measurement's answer. The wire's fields and the reference are made from this table."""

import enum
from typing import NamedTuple


class Kind(enum.Enum):
    SIZE = enum.auto()  # It is 0 for an empty region, and counts as that in a mean over time.
    AMOUNT = enum.auto()  # The same holds for all that is added up over the region.
    LEVEL = enum.auto()  # It has a mean over time, but no value for an empty region.
    DETAIL = enum.auto()  # It has no mean over time.


class Quantity(NamedTuple):
    name: str
    kind: Kind
    meaning: str
    is_asked: bool = False  # An answer has it only if the question is about it, so a name keeps it by default.
    is_main: bool = False  # Otherwise a name keeps all of these.


# CMake reads the names from here.
QUANTITIES = [
    Quantity("force", Kind.AMOUNT, "The force on the wall", is_asked=True),
    Quantity("crossings", Kind.DETAIL, "The points on the line where the array passes `crossing`", is_asked=True),
    Quantity("value", Kind.LEVEL, "The value at the point; null outside the data", is_asked=True),
    Quantity("flux", Kind.AMOUNT, "A vector's flow through the plane or surface, or out of the volume", is_asked=True),
    Quantity("mean", Kind.LEVEL, "The mean, weighted by size and by `weight`", is_main=True),
    Quantity("integral", Kind.AMOUNT, "The integral, of the product with `weight` if there is one", is_main=True),
    Quantity("min", Kind.LEVEL, "The lowest value", is_main=True),
    Quantity("max", Kind.LEVEL, "The highest value", is_main=True),
    Quantity("rms", Kind.LEVEL, "The root of the mean square", is_main=True),
    Quantity("volume", Kind.SIZE, "The size of what was measured, if it is a volume", is_main=True),
    Quantity("area", Kind.SIZE, "The same for a surface", is_main=True),
    Quantity("length", Kind.SIZE, "The same for a line", is_main=True),
    Quantity("count", Kind.SIZE, "The same for particles or a set of nodes", is_main=True),
    Quantity("sum", Kind.AMOUNT, "The sum over the nodes or particles, such as of reaction forces"),
    Quantity("mass_flow", Kind.AMOUNT, "The solver's mass flux, or the velocity's flux times `density`"),
    Quantity("flows", Kind.LEVEL, "For a whole OpenFOAM case, the flow out through each open patch"),
    Quantity("imbalance", Kind.LEVEL, "Their sum, as a share of what flows in"),
    Quantity("coefficients", Kind.DETAIL, "The drag and lift coefficients, by the case's own reference values"),
    Quantity(
        "solver_value", Kind.DETAIL, "The solver's own `quantity`, `value` and `file`, and the `relative_difference`"
    ),
    Quantity("min_at", Kind.DETAIL, "Where the lowest value is"),
    Quantity("max_at", Kind.DETAIL, "Where the highest value is"),
    Quantity("values", Kind.LEVEL, "The values at the samples of a line"),
    Quantity("distances", Kind.DETAIL, "How far along the line those are"),
    Quantity("moment", Kind.AMOUNT, "The force's moment about the point `about`"),
    Quantity("pressure_force", Kind.AMOUNT, "With `shear`, the pressure's part of the force"),
    Quantity("pressure_moment", Kind.AMOUNT, "The same of the moment"),
    Quantity("shear_force", Kind.AMOUNT, "The shear stress's part of the force"),
    Quantity("shear_moment", Kind.AMOUNT, "The same of the moment"),
    Quantity("closed", Kind.DETAIL, "Whether the surface is closed"),
    Quantity("mean_normal", Kind.LEVEL, "The side to which the flux counts, or on which the fluid is"),
    Quantity("volume_without_values", Kind.LEVEL, "How much of the volume has no values, and is left out"),
    Quantity("area_without_values", Kind.LEVEL, "The same of the area"),
    Quantity("length_without_values", Kind.LEVEL, "The same of the length"),
    Quantity("count_without_values", Kind.LEVEL, "The same of the particles"),
    Quantity("unmatched", Kind.LEVEL, "With `minus`, how many points or cells lie outside the other mesh"),
    Quantity("component", Kind.DETAIL, "The component that the extremes and the RMS are of"),
    Quantity("components", Kind.DETAIL, "The names that the file gives the components"),
    Quantity("array_unit", Kind.DETAIL, "The array's unit, if the file has one"),
    Quantity("units", Kind.DETAIL, "The units of the integral, flux, force and moment, if the solver tells them"),
    Quantity("measured", Kind.DETAIL, "Where and when, in words"),
    Quantity("arrays", Kind.LEVEL, "For several arrays, the fields above for each"),
    Quantity("source", Kind.DETAIL, "The source's name"),
    Quantity("point", Kind.DETAIL, "The point under the `pixel`"),
    Quantity("time", Kind.DETAIL, "The time that the data is of"),
    Quantity("date", Kind.DETAIL, "The same as a date, if the file has a calendar"),
    Quantity("over_time", Kind.DETAIL, "The answer at each time"),
    Quantity("time_mean", Kind.DETAIL, "Their mean, with each step weighted by the time that it stands for"),
    Quantity("signal", Kind.DETAIL, "What `post.signal` finds in the main quantity. `time_mean` has its `verdict`"),
    Quantity("basis", Kind.DETAIL, "How the answer was computed, and what was assumed"),
    Quantity("note", Kind.DETAIL, "Why there is no value"),
    Quantity("caveats", Kind.DETAIL, "Each with its `code`, its `severity` and its `text`"),
    Quantity("hints", Kind.DETAIL, "The texts of the caveats"),
]


def names_of(*kinds: Kind) -> set[str]:
    return {one.name for one in QUANTITIES if one.kind in kinds}
