"""What a solver means by its fields: their dimensions, their signs, and how they become one kind of stress."""

from typing import Any

from . import places, units
from .caveats import Caveat, caveat
from .errors import DataError, require
from .naming import Arrays, Field
from .source import Source, strings_in
from .wording import listed

Answer = dict[str, Any]
ESTIMATED_SHEAR = "estimated shear"
SAVED_SHEARS = ("wallShearStress", "Skin_Friction_Coefficient")
COEFFICIENTS = ("Pressure_Coefficient", "Skin_Friction_Coefficient")
SU2_FIELDS = {"Pressure": units.PRESSURE, "Velocity": units.VELOCITY, "Density": units.DENSITY}
SU2_FIELDS |= {"Temperature": units.product([0, 0, 0, 1]), "Heat_Flux": units.product([1, 0, -3])}
RESCALING = ("TransformFilter", "ProgrammableFilter")


def acts_on_fluid(shear: str) -> bool:
    """OpenFOAM's field does, and so do its means, such as wallShearStressMean."""
    return shear.startswith("wallShearStress")


def viscosity_for_shear(source: Source, place: places.Place) -> Answer | None:
    """Without a saved wall shear, `shear=True` estimates it, for which the cells are loaded too."""
    case, settings = source.case, source.case.get("settings", {})
    if "fields" not in case or not place.patches or case.get("whole"):
        return None
    if "wallShearStress" in case["dimensions"] and not set(place.patches) & set(case["walls_without_shear"]):
        return None
    prefix = (region := places.region_of(place.patches[0])) and region + "/"
    advice = "The solver writes it with -postProcess -func wallShearStress"
    model = settings.get(prefix + "turbulence", "laminar")
    is_kinematic = tuple(case["dimensions"].get("p", ())) == units.KINEMATIC_PRESSURE
    # The wall's own nut holds what a wall function adds.
    factors = [] if model == "laminar" else ["nut"] if is_kinematic else ["nut", "rho"]
    lacking = [name for name in factors if name not in case["dimensions"]]
    require(not lacking, f"no wall shear was saved, and with the model {model} it needs {listed(lacking)}. {advice}")
    viscosity = settings.get(prefix + ("nu" if is_kinematic else "mu"))
    require(
        viscosity and place.is_whole,
        f"no wall shear was saved, and the viscosity is not known to be constant. {advice}",
    )
    place.load_cells_too()
    return {"molecular": float(viscosity), "factors_of_turbulent": factors}


class Conventions:
    """Gives the fields of a question their `scale` and their `dimensions`."""

    def __init__(self, source: Source, arrays: Arrays, params: Answer) -> None:
        self.source, self.case, self.arrays, self.params = source, source.case, arrays, params
        self.density: float | None = params["density"]
        self.basis: list[str] = []
        self.caveats: list[Caveat] = []
        self.dynamic_pressure: float | None = self.case.get("dynamic_pressure")
        filters = list(source.upstream())[:-1]
        self.computed = {
            name for one in filters for key in ("ResultArrayName", "ArrayName") for name in strings_in(one, key)
        }
        self.is_rescaled = any(one.GetXMLName() in RESCALING for one in filters)

    def has(self, name: str) -> bool:
        return any(name in arrays for arrays in self.arrays.components.values())

    def dimensions_of(self, name: str) -> units.Dimensions | None:
        if name in self.computed or self.is_rescaled:
            return None
        if name == ESTIMATED_SHEAR:
            return self.dimensions_of("p")
        if name in COEFFICIENTS:
            return units.NONE
        if self.case.get("is_dimensional"):
            return SU2_FIELDS.get(name)
        return tuple(found) if (found := self.case.get("dimensions", {}).get(name)) else None

    def saved_shear(self) -> str:
        found = next(filter(self.has, SAVED_SHEARS), None)
        require(found, "this data has no wall shear of a known solver; name its array as `shear`")
        return str(found)

    def carrier(self, groups: list[str]) -> Field:
        """The field whose flow through a surface is the weight "flux": the momentum, or else the velocity."""
        velocity = next(filter(self.has, ("Momentum", "U", "Velocity", "velocity")), None)
        vectors = [name for group in groups for name, parts in self.arrays.components[group].items() if len(parts) == 3]
        vectors = [name for name in dict.fromkeys(vectors) if name != "Normals"]
        require(
            velocity or len(vectors) == 1, "weight='flux' needs a velocity, and it is not clear which array that is"
        )
        name = velocity or vectors[0]
        field = self.arrays.measured(name, groups)
        density = next((one for one in ("rho", "Density") if one in self.arrays.components[field["group"]]), None)
        density = None if name == "Momentum" else density
        self.basis.append(f"The weight is the flow of {name}{f' times {density}' * bool(density)} through the surface.")
        is_mass = bool(density) or name == "Momentum"
        dimensions = self.dimensions_of("Velocity" if name == "Momentum" else name)
        return field | {
            "times": density,
            "dimensions": dimensions and units.product(dimensions, units.DENSITY * is_mass),
        }

    def convert(self, name: str, field: Field, density: float | None) -> None:
        """A field of unknown dimensions is kinematic if the caller gives a density, unless it is a velocity."""
        dimensions = field["dimensions"]
        is_stress = len(field["columns"]) == 1 or acts_on_fluid(name) or name == self.params["shear"]
        if density and (dimensions == units.KINEMATIC_PRESSURE or (dimensions is None and is_stress)):
            field["scale"] = field.get("scale", 1) * density
            field["dimensions"] = dimensions and units.PRESSURE
            origin = "the" if self.params["density"] else "the case's"
            self.basis.append(f"{name} is multiplied by {origin} density {density:g}.")
        elif density and dimensions and not field["is_vector"]:
            self.basis.append(f"{name} is in {units.in_words(dimensions) or 'no unit'}, so the density is not applied.")

    def slope(self, name: str, against: str, group: str) -> float | None:
        """The factor between two arrays, if one is the other times that plus a constant."""
        if name == against or not all(one in self.arrays.components[group] for one in (name, against)):
            return None
        found: float | None = self.source.ask(
            "slope", fields=[self.arrays.field(one, [group]) for one in (name, against)]
        )
        return found

    def match_coefficient(self, pressure_name: str, pressure: Field, shear_name: str, shear: Field) -> None:
        self.dynamic_pressure = self.dynamic_pressure or self.slope("Pressure", COEFFICIENTS[0], pressure["group"])
        factor = self.slope(pressure_name, COEFFICIENTS[0], pressure["group"]) if pressure_name != "Pressure" else None
        factor = factor or (self.dynamic_pressure if pressure_name == "Pressure" else None)
        if not factor or shear_name not in COEFFICIENTS:
            raise DataError(
                f"{pressure_name} and {shear_name} cannot be added: one is a coefficient of an unknown reference"
            )
        shear["scale"] = factor
        self.basis.append(f"{shear_name} is multiplied by the dynamic pressure {factor:.7g}.")

    def local_density(self, group: str) -> Field:
        """From the field rho, or from the fraction of the first of two phases."""
        arrays, settings = self.arrays.components[group], self.case.get("settings", {})
        phases = {name.removesuffix(".rho"): value for name, value in settings.items() if name.endswith(".rho")}
        if "rho" not in arrays and len(phases) == 2 and (fraction := f"alpha.{next(iter(phases))}") in arrays:
            return {"times": fraction, "mixture": list(phases.values())[::-1]}
        return {"times": "rho"} if "rho" in arrays else {}

    def prepare_force(self, pressure_name: str, pressure: Field, shear_name: str, shear: Field | None) -> None:
        """Both stresses end up in one unit, and act on the wall."""
        if shear_name in COEFFICIENTS:
            self.basis.append("SU2's own force also has the viscous stress normal to the wall, which it does not save.")
        if shear and (pressure_name in COEFFICIENTS) != (shear_name in COEFFICIENTS):
            return self.match_coefficient(pressure_name, pressure, shear_name, shear)
        if shear and acts_on_fluid(shear_name):
            shear["scale"] = -1
            self.basis.append(f"{shear_name} acts on the fluid, so it is reversed.")
        if shear and pressure_name in self.computed and acts_on_fluid(shear_name) and shear_name not in self.computed:
            factor = self.slope(pressure_name, "p", pressure["group"])
            require(
                factor,
                f"{pressure_name} is computed, so it is not known to have the unit of {shear_name}. "
                "Measure the solver's own pressure with `density`",
            )
            shear["scale"] *= factor
            self.basis.append(f"{shear_name} is multiplied by {factor:.7g}, as p was for {pressure_name}.")
            shear["dimensions"] = None
        stresses = [(pressure_name, pressure), *([(shear_name, shear)] if shear else [])]
        if not self.params["weight"] and all(field["dimensions"] for _, field in stresses):
            self.density = self.density or self.case.get("density")
        for name, field in stresses:
            if self.params["density"] or field["dimensions"] == units.KINEMATIC_PRESSURE:
                self.convert(name, field, self.density)
        if shear and pressure["dimensions"] and shear["dimensions"] and pressure["dimensions"] != shear["dimensions"]:
            kinematic = next((field for _, field in stresses if field["dimensions"] == units.KINEMATIC_PRESSURE), None)
            both = " and ".join(f"{name} is in {units.in_words(field['dimensions'])}" for name, field in stresses)
            if not kinematic or not (density := self.local_density(shear["group"])):
                raise DataError(f"{both}, so they cannot be added; give `density`")
            kinematic |= density | {"dimensions": units.PRESSURE}
            self.basis.append(f"{both}, so the kinematic one is multiplied by the density from {density['times']}.")
        self.note_kinematic(pressure_name, pressure["dimensions"])

    def note_kinematic(self, name: str, dimensions: units.Dimensions | None) -> None:
        if self.params["weight"] or self.density:
            return
        if dimensions == units.KINEMATIC_PRESSURE:
            self.caveats.append(
                caveat("kinematic", f"{name} is divided by the density, and so is this force. `density` gives it in N.")
            )
        elif dimensions is None and self.case.get("family") == "openfoam" and name in ("p", "p_rgh", "pMean"):
            self.caveats.append(
                caveat(
                    "kinematic",
                    f"If the solver was an incompressible one, {name} is divided by the density; then give `density`.",
                )
            )


def units_of(field: Field, weight: Field | None, answer: Answer) -> dict[str, str]:
    """By quantity, for those that the answer has. The unit of the values themselves is under "value"."""
    if (own := field.get("dimensions")) is None or (weight and weight.get("dimensions") is None):
        return {}
    power = next((power for power, size in enumerate(("length", "area", "volume"), 1) if size in answer), 0)
    carried = units.product(own, weight["dimensions"] if weight else ())
    found = {
        "value": own,
        "integral": units.product(carried, [0, power]),
        "flux": units.product(carried, [0, min(power, 2)]),
        "force": units.product(carried, [0, power]),
        "moment": units.product(carried, [0, power + 1]),
    }
    return {
        key: words for key, one in found.items() if (key == "value" or key in answer) and (words := units.in_words(one))
    }
