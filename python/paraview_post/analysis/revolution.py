"""Flat data or a wedge as the whole body that it sweeps around an axis through the origin."""

from typing import Any

import numpy

from ..errors import require
from . import ranks
from .meshes import Mesh
from .pieces import points_of
from .sums import Sums

FLAT = 1e-4  # In radians.


def angles_around(meshes: list[Mesh], axis: int) -> Any:
    """Of some of the points, from the first."""

    def sample(mesh: Mesh) -> Any:
        count = mesh.leaf.GetNumberOfPoints()
        some = points_of(mesh.leaf, numpy.arange(0, count, count // 20_011 * 2 + 1)).astype(float)
        return some[:, axis - 2] + 1j * some[:, axis - 1]

    across = numpy.concatenate(ranks.chained(lambda: list(map(sample, meshes))))
    across = across[abs(across) > 0.01 * abs(across).max()]
    return numpy.angle(across / across[0]) if len(across) else numpy.zeros(1)


def sector_angle(meshes: list[Mesh], axis: int) -> float:
    """In radians. It is 0 for data that lies in one half plane through the axis."""
    angle = float(numpy.ptp(angles_around(meshes, axis)))
    require(
        angle < 0.99 * numpy.pi,
        f"with axis='{'xyz'[axis]}', the data must be flat or a wedge, on one side of that axis",
    )
    return angle if angle > FLAT else 0


def complete(sums: Sums, axis: int, factor: float, about: Any) -> None:
    """Scales its totals to the whole body, around which all forces but the axial one cancel."""
    along = numpy.eye(3)[axis]
    totals: dict[str, Any] = sums.totals
    for key in totals:
        totals[key] = totals[key] * factor
    for kind in (kind for kind in ("pressure", "shear") if f"{kind}_force" in totals):
        force, moment = totals[f"{kind}_force"], totals[f"{kind}_moment"]
        totals[f"{kind}_force"] = force * along
        totals[f"{kind}_moment"] = (moment + numpy.cross(about, force)) * along - numpy.cross(about, force * along)
    if "facing" in totals:
        totals["facing"] = totals["facing"] * along
