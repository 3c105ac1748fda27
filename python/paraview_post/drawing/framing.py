"""Which part of a render view a panel shows, and where a 3D point lands in it."""

import dataclasses
from typing import Any

import numpy

from .proxies import displays_in, elements, held, source_of, value

MARGIN = 0.02
UNMOVED_CAMERA = ((0, 0, 0), (0, 1, 0))  # The focal point and the view up of a view that nobody has set.
IDENTITY = {"Position": 0, "Translation": 0, "Orientation": 0, "Scale": 1}


def unit(vector: Any) -> Any:
    return numpy.asarray(vector, float) / numpy.linalg.norm(vector)


@dataclasses.dataclass
class Framing:
    eye: Any
    right: Any
    up: Any
    forward: Any
    is_parallel: bool
    box: Any = None  # Left, right, bottom and top, in the terms of `on_plane`.
    is_flat: bool = False

    def on_plane(self, points: Any) -> Any:
        """Distances along `right` and `up`; in perspective, those that are seen at a distance of 1 from the eye."""
        points, sideways = numpy.asarray(points, float), numpy.column_stack([self.right, self.up])
        if self.is_parallel:
            return points @ sideways
        return (points - self.eye) @ sideways / numpy.maximum((points - self.eye) @ self.forward, 1e-30)[..., None]

    def box_around(self, points: Any) -> Any:
        seen = self.on_plane(points)
        return numpy.column_stack([seen.min(axis=0), seen.max(axis=0)]).ravel()

    def axes(self) -> list[int] | None:
        """The world's axes that run to the right and upwards, if the view is parallel and along the third."""
        sides = [int(abs(direction).argmax()) for direction in (self.right, self.up)]
        is_square = abs(self.right[sides[0]] * self.up[sides[1]]) > 1 - 1e-9
        return sides if self.is_parallel and is_square else None

    def signs(self) -> Any:
        """They turn distances on the plane into the world's coordinates, where it has those."""
        axes = self.axes()
        return numpy.sign([self.right[axes[0]], self.up[axes[1]]]) if axes else numpy.ones(2)

    def aspect(self) -> float:
        return float((self.box[3] - self.box[2]) / (self.box[1] - self.box[0]))

    def turned_to(self, forward: Any) -> "Framing":
        right = unit(numpy.cross(forward, self.up))
        return Framing(self.eye, right, numpy.cross(right, unit(forward)), unit(forward), self.is_parallel)


def corners_of(bounds: Any) -> Any:
    return numpy.stack(numpy.meshgrid(*numpy.reshape(bounds, (3, 2))), axis=-1).reshape(-1, 3)


def is_within_its_data(display: Any) -> bool:
    is_moved = any(set(elements(display, name)) - {identity} for name, identity in IDENTITY.items())
    return not is_moved and value(display, "Representation") not in ("3D Glyphs", "Point Gaussian")


def data_displays(view: Any) -> list[Any]:
    """Those that draw data, and no texts."""
    displays = [display for display in displays_in(view) if display.GetProperty("Representation")]
    return [
        one
        for one in displays
        if source_of(one).information.GetBounds()[0] <= source_of(one).information.GetBounds()[1]
    ]


def outer_points(display: Any, framing: Framing) -> Any:
    """A few points whose box on the plane is that of all that the display draws."""
    source = source_of(display)
    if framing.axes() or value(display, "Representation") == "Outline":
        return corners_of(source.information.GetBounds())
    eye = None if framing.is_parallel else framing.eye.tolist()
    return source.ask(
        "outer_points", axes=[framing.right.tolist(), framing.up.tolist(), framing.forward.tolist()], eye=eye
    )


def is_flat(view: Any, forward: Any, bounds: Any) -> bool:
    """Whether the camera faces flat data, or one thin layer of cells, such as a 2D case of OpenFOAM's."""
    axis, sizes = int(abs(forward).argmax()), numpy.ptp(bounds, axis=0) if len(bounds) else numpy.ones(3)
    if abs(forward[axis]) < 1 - 1e-9:
        return False
    sources = [source_of(display) for display in data_displays(view) if value(display, "ColorArrayName", "")]
    if sizes[axis] > 0.11 * sizes.max() and not any(source.is_slab() for source in sources):
        return False
    return bool(sizes[axis] <= 1e-6 * sizes.max()) or all(source.ask("is_one_layer", axis=axis) for source in sources)


def whole_view(view: Any, bounds: Any) -> Framing:
    camera = view.GetActiveCamera()
    upright = Framing(
        numpy.array(camera.GetPosition()), None, camera.GetViewUp(), None, bool(camera.GetParallelProjection())
    )
    if numpy.linalg.norm(numpy.cross(camera.GetDirectionOfProjection(), camera.GetViewUp())) < 1e-9:
        raise ValueError("the camera looks along its CameraViewUp, so the view shows nothing")
    framing = upright.turned_to(camera.GetDirectionOfProjection())
    slope = numpy.tan(numpy.radians(camera.GetViewAngle() / 2))
    half = camera.GetParallelScale() if framing.is_parallel else slope
    if (
        len(bounds)
        and (camera.GetFocalPoint(), camera.GetViewUp()) == UNMOVED_CAMERA
        and camera.GetPosition() in ((0, 0, 1), (0, 0, 6.69))
    ):
        radius = numpy.linalg.norm(numpy.ptp(bounds, axis=0)) / 2 or 1  # As ResetCamera would place it.
        framing.eye = (bounds.min(axis=0) + bounds.max(axis=0)) / 2 - framing.forward * radius * numpy.hypot(
            1, 1 / slope
        )
        half = radius if framing.is_parallel else slope
    depths = (bounds - framing.eye) @ framing.forward
    framing.is_flat = is_flat(view, framing.forward, bounds)
    if not framing.is_parallel and framing.is_flat and depths.min() > 0:
        framing.is_parallel, half = True, slope * depths.min()  # It looks the same, and gets coordinates.
    width, height = elements(view, "ViewSize")
    x, y = framing.on_plane(framing.eye) if framing.is_parallel else (0, 0)
    framing.box = numpy.array([x - half * width / height, x + half * width / height, y - half, y + half])
    return framing


def framing_of(view: Any) -> Framing:
    """The view's own, cropped to its content."""
    displays = data_displays(view)
    bounds = numpy.reshape([corners_of(source_of(one).information.GetBounds()) for one in displays], (-1, 3))
    is_predictable = all(map(is_within_its_data, displays))
    framing = whole_view(view, bounds if is_predictable else bounds[:0])
    if not displays or not is_predictable:
        return framing
    points = numpy.concatenate([outer_points(display, framing) for display in displays])
    has_grid = not framing.axes() and any(value(grid, "Visibility") for grid in held(view, "AxesGrid"))
    points = bounds if has_grid else points

    def with_margin(box: Any) -> Any:
        size = max(box[1] - box[0], box[3] - box[2])
        is_sliver = min(box[1] - box[0], box[3] - box[2]) < 1e-3 * size
        return box + numpy.array([-1, 1, -1, 1]) * size * (
            0.15 if has_grid else MARGIN if is_sliver or not framing.axes() else 0
        )

    content, whole = with_margin(framing.box_around(points)), framing.box
    cropped = numpy.where([True, False] * 2, numpy.maximum(content, whole), numpy.minimum(content, whole))
    if cropped[0] >= cropped[1] or cropped[2] >= cropped[3]:
        return framing
    # Content that reaches a little beyond the view's sides was fitted to a window of another shape.
    is_all_seen = content[2] >= whole[2] - 0.03 * (whole[3] - whole[2]) and content[3] <= whole[3] + 0.03 * (
        whole[3] - whole[2]
    )
    is_all_seen = is_all_seen and content[1] - content[0] <= 1.05 * max(whole[1] - whole[0], whole[3] - whole[2])
    framing.box = content if is_all_seen else cropped
    if framing.is_parallel:
        return framing
    # A camera can only look at the middle of its picture, so it is turned there.
    x, y = framing.box.reshape(2, 2).mean(axis=1)
    turned = framing.turned_to(framing.forward + x * framing.right + y * framing.up)
    reach = (
        abs(with_margin(turned.box_around(points))).reshape(2, 2).max(axis=1)
        if is_all_seen
        else numpy.diff(framing.box)[::2] / 2
    )
    turned.box = numpy.outer(reach, [-1, 1]).ravel()
    return turned
