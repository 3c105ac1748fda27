"""Writes a scene as plain `paraview.simple`.

The writer runs each line as it writes it, and only writes what then still differs from the scene that was read.
"""

import builtins
import collections
import copy
import json
import keyword
import math
import pathlib
import re
from typing import Any, Callable

from paraview import servermanager, simple

import scene_facts
from scene_facts import Facts, are_close, differences, properties_of


def literal(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({str(value)!r})"
    return f"{value:.12g}" if isinstance(value, float) else repr(value)


def colors_of(points: list[float]) -> list[int]:
    return [round(1000 * part) for index, part in enumerate(points) if index % 4]


def preset_with(points: list[float]) -> str | None:
    presets = servermanager.vtkSMTransferFunctionPresets.GetInstance()
    for index in range(presets.GetNumberOfPresets()):
        if colors_of(json.loads(presets.GetPresetAsString(index)).get("RGBPoints", [])) == colors_of(points):
            return str(presets.GetPresetName(index))
    return None


class Writer:
    def __init__(self) -> None:
        self.paths: dict[str, str] = {}  # Variables, by their values.
        self.lines: list[str] = []
        self.values: dict[str, Any] = {}
        exec("from paraview.simple import *", self.values)
        self.variables: dict[Any, str] = {}
        self.made: collections.Counter[str] = collections.Counter()
        self.built: Facts | None = None

    def run(self, line: str) -> None:
        try:
            exec(line, self.values)
        except Exception as error:
            line = f"# Left out, since it raises {type(error).__name__}: {line}"
        self.lines.append(line)

    def new_variable(self, name: str) -> str:
        words = re.findall("[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+", name)
        variable = "_".join(words).lower()
        variable = variable if variable[:1].isalpha() else "data_" + variable
        while variable in self.values or keyword.iskeyword(variable) or hasattr(builtins, variable):
            variable += "_"
        return variable

    def define(self, name: str, expression: str) -> str:
        self.run(f"{(variable := self.new_variable(name))} = {expression}")
        return variable

    def on_demand(self, wrapper: Any, name: str, expression: str) -> Callable[[], str]:
        """Gives its variable, which is only defined if it is used."""

        def variable() -> str:
            if wrapper.SMProxy not in self.variables:
                self.variables[wrapper.SMProxy] = self.define(name, expression)
            return self.variables[wrapper.SMProxy]

        return variable

    def port(self, name: str, port: int) -> str:
        variable = self.variables.get(("source", name), "None")
        return f"OutputPort({variable}, {port})" if port else variable

    def value(self, owner: str, wanted: Facts) -> str:
        if "inputs" in wanted:
            ports = [self.port(*each) for each in wanted["inputs"]]
            return ports[0] if len(ports) == 1 else f"[{', '.join(ports)}]"
        text = literal(wanted["part"] if "part" in wanted else wanted["value"])
        if wanted.get("is_file") and any(wanted["raw"]) and text not in self.paths:
            self.paths[text] = self.new_variable(owner + " file")
            self.values[self.paths[text]] = wanted["value"]
        return self.paths.get(text, text)

    def match(self, wrapper: Any, variable: Callable[[], str], wanted: Facts, is_part: bool = False) -> None:
        written = set()
        for is_first_round in (True, False):  # One property can give another its effect, or change it.
            found = properties_of(wrapper, is_part)
            for name, entry in wanted.items():
                if "other" in entry or (is_first_round and name not in found and "inputs" not in entry):
                    continue
                is_unlike = any(differences(entry.get("part", entry), found.get(name, {}).get("part", found.get(name))))
                if is_unlike and name not in written:
                    written.add(name)
                    self.run(f"{variable()}.{name} = {self.value(variable(), entry)}")
                if "part" in entry and not is_first_round and (part := getattr(wrapper, name)):
                    self.match(part, lambda: f"{variable()}.{name}", entry["properties"], True)

    def add_source(self, name: str, sources: Facts) -> None:
        if ("source", name) not in self.variables:
            function, wanted = sources[name]["function"], sources[name]["properties"]
            for upstream, _ in (each for entry in wanted.values() for each in entry.get("inputs", [])):
                self.add_source(upstream, sources) if upstream in sources else None
            self.made[function] += 1
            is_usual = name == f"{function}{self.made[function]}"
            arguments = [] if is_usual else [f"registrationName={name.strip(chr(0))!r}"]
            for key, entry in wanted.items():
                if "inputs" in entry or (entry.get("is_file") and any(entry["raw"])):
                    arguments.append(f"{key}={self.value(name, entry)}")
            self.variables["source", name] = self.define(name, f"{function}({', '.join(arguments)})")
        variable = self.variables["source", name]
        if variable in self.values:
            self.match(self.values[variable], lambda: variable, sources[name]["properties"])

    def split(self, layout: str, cells: Any, cell: int = 0) -> None:
        if isinstance(cells, list):
            self.run(f"{layout}.{cells[0]}({cell}, {literal(cells[1])})")
            self.split(layout, cells[2], 2 * cell + 1)
            self.split(layout, cells[3], 2 * cell + 2)
        elif cells:
            self.run(f"AssignViewToLayout({self.variables['view', cells]}, {layout}, {cell})")

    def add_views(self, scene: Facts) -> None:
        for name, view in scene["views"].items():
            creation = f"CreateView({view['type']!r}, registrationName={name!r})"
            self.variables["view", name] = self.define(name if len(scene["views"]) > 1 else "view", creation)
        for name, cells in scene["layouts"].items():
            self.variables["view", name] = self.define(name, f"CreateLayout({name!r})")
            self.split(self.variables["view", name], cells)

    def show(self, view: str, shown: Facts) -> str:
        key = view, tuple(shown["source"])
        call = f"Show({self.port(*shown['source'])}, {view})"
        if key not in self.variables:
            self.variables[key] = self.define(shown["source"][0] + " display", call)
        elif not self.values[self.variables[key]].Visibility:
            self.run(call)
        variable, color = self.variables[key], shown["color"]
        if display := self.values.get(variable):
            found = scene_facts.display_facts(display)["color"]
            if color and (not found or (found["array"], found["separate"]) != (color["array"], color["separate"])):
                self.run(f"ColorBy({variable}, {tuple(color['array'])!r}{', separate=True' * color['separate']})")
            elif found and not color:
                self.run(f"{variable}.ColorArrayName = ['POINTS', '']")
            self.match(display, lambda: variable, shown["properties"])
        return variable

    def color(self, view: str, display: str, color: Facts) -> None:
        array, colors = color["array"][1], self.values[display].LookupTable
        lookup = f"{display}.LookupTable" if color["separate"] else f"GetColorTransferFunction({array!r})"
        variable = self.on_demand(colors, array + " colors", lookup)
        points = color["map"].get("RGBPoints", {}).get("raw")
        if points and colors_of(points) != colors_of(list(colors.RGBPoints)) and (preset := preset_with(points)):
            self.run(f"{variable()}.ApplyPreset({preset!r}, True)")
        if points and not are_close([points[0], points[-4]], [list(colors.RGBPoints)[end] for end in (0, -4)]):
            self.run(f"{variable()}.RescaleTransferFunction({literal(points[0])}, {literal(points[-4])})")
        self.match(colors, variable, color["map"])
        if color["opacity"]:
            lookup = f"GetOpacityTransferFunction({array!r}{f', {display}, True' * color['separate']})"
            opacity = eval(lookup, self.values)
            self.match(opacity, self.on_demand(opacity, array + " opacity", lookup), color["opacity"])
        is_shown = self.values[display].IsScalarBarVisible(self.values[view])
        if is_shown != (color["legend"] is not None):
            self.run(f"{display}.SetScalarBarVisibility({view}, {not is_shown})")
        if color["legend"]:
            legend = simple.GetScalarBar(colors, self.values[view])
            lookup = f"GetScalarBar({display}.LookupTable, {view})"
            self.match(legend, self.on_demand(legend, array + " legend", lookup), color["legend"])

    def match_palette(self, wanted: Facts) -> None:
        palette = simple.GetSettingsProxy("ColorPalette")
        if not any(differences(wanted, properties_of(palette))):
            return
        definitions = servermanager.ProxyManager().NewDefinitionIterator("palettes")
        for name in (definition["key"] for definition in definitions):
            other = servermanager.ProxyManager().NewProxy("palettes", name)
            if not any(differences(wanted, properties_of(servermanager._getPyProxy(other)))):
                return self.run(f"LoadPalette({name!r})")
        self.match(palette, self.on_demand(palette, "palette", "GetSettingsProxy('ColorPalette')"), wanted)

    def match_time(self, time: float, frames: Facts | None) -> None:
        """The frames matter only where an animation is saved."""
        if not are_close(time, simple.GetTimeKeeper().Time) or (frames and frames["steps"]):
            self.run("GetAnimationScene().UpdateAnimationUsingDataTimeSteps()")
        if frames and not frames["steps"]:
            for name, value in ({"PlayMode": "Sequence"} | frames).items():
                if name != "steps" and getattr(simple.GetAnimationScene(), name) != value:
                    self.run(f"GetAnimationScene().{name} = {literal(value)}")
        if not are_close(time, simple.GetTimeKeeper().Time):
            self.run(f"GetAnimationScene().AnimationTime = {literal(time)}")

    def forget_replaced_sources(self, scene: Facts) -> list[str]:
        """Gives the variables of those that the scene no longer has, each before its inputs."""
        old = self.built["sources"] if self.built else {}
        gone = {name for name in old if old[name]["function"] != scene["sources"].get(name, {}).get("function")}
        keys = [key for key in reversed(self.variables) if isinstance(key, tuple) and key[0] == "source"]
        for name in gone:
            for key in [key for key in self.variables if isinstance(key, tuple) and key[1][:1] == (name,)]:
                del self.variables[key]  # Its displays go with it.
            for view in self.built["views"].values() if self.built else ():
                view["shown"] = {key: shown for key, shown in view["shown"].items() if shown["source"][0] != name}
        return [self.variables.pop(key) for key in keys if key[1] in gone]

    def delete_views_unless_same(self, scene: Facts) -> None:
        """ResetSession would be shorter, but pvpython may draw wrongly or crash after it."""

        def outline(facts: Facts) -> Any:
            return facts["layouts"], facts["links"], {name: view["type"] for name, view in facts["views"].items()}

        if not self.built or outline(self.built) == outline(scene):
            return
        for name, views in self.built["links"].items():
            self.run(f"RemoveCameraLink({name!r})") if isinstance(views, list) and len(views) == 2 else None
        for name in self.built["views"]:
            self.run(f"Delete({self.variables.pop(('view', name))})")
        for name in self.built["layouts"]:
            self.run(f"RemoveLayout({self.variables.pop(('view', name))})")
        self.built = None

    def paragraph(self) -> None:
        self.lines += [""] * bool(self.lines and self.lines[-1])

    def build(self, scene: Facts, frames: Facts | None) -> None:
        replaced = self.forget_replaced_sources(scene)
        self.delete_views_unless_same(scene)
        for name in scene["sources"]:
            self.add_source(name, scene["sources"])
        for variable in replaced:
            self.run(f"Delete({variable})")
        self.match_time(scene["time"], frames)
        self.paragraph()
        self.match_palette(scene["palette"])
        if not self.built:
            self.add_views(scene)
        colored = []
        for name, wanted in scene["views"].items():
            view = self.variables["view", name]
            for key, shown in self.built["views"][name]["shown"].items() if self.built else ():
                if key not in wanted["shown"]:
                    self.run(f"Hide({self.port(*shown['source'])}, {view})")
            colored += [(view, self.show(view, shown), shown["color"]) for shown in wanted["shown"].values()]
        for view, display, color in colored:
            self.color(view, display, color) if color and display in self.values else None
        self.paragraph()
        for name, wanted in scene["views"].items():
            view = self.variables["view", name]
            if self.built:
                self.run(f"HideUnusedScalarBars({view})")
            elif name == next(iter(scene["views"])):
                self.run(f"Render({view})  # The first render resets the camera.")
            self.match(self.values[view], lambda: str(view), wanted["properties"])
        for name, views in scene["links"].items() if not self.built else ():
            if isinstance(views, list) and len(views) == 2:
                self.run(f"AddCameraLink({', '.join(self.variables['view', view] for view in views)}, {name!r})")
        self.built = copy.deepcopy(scene)

    def save(self, figure: Facts) -> None:
        assert self.built
        target = self.variables.get(("view", figure["target"]))
        is_layout = target and figure["target"] not in self.built["views"]
        target = target or self.variables["view", next(iter(self.built["views"]))]  # The layout of the only view.
        size = literal(figure["size"])
        self.run(f"{target}.SetSize({size[1:-1]})" if is_layout else f"{target}.ViewSize = {size}")
        path = self.value(pathlib.Path(figure["path"]).stem, {"value": figure["path"], "raw": [1], "is_file": True})
        options = "".join(f", {name}={literal(value)}" for name, value in figure["options"].items())
        self.lines.append(f"{figure['function']}({path}, {target}{options})")
        if figure["function"] == "SaveAnimation":  # It leaves pvpython at the last frame.
            self.run(f"GetAnimationScene().AnimationTime = GetTimeKeeper().Time = {literal(self.built['time'])}")

    def script(self) -> str:
        paths = [f"{variable} = {text}" for text, variable in self.paths.items()]
        paragraphs = ["from paraview.simple import *", "\n".join(paths), "\n".join(self.lines).rstrip()]
        return "\n\n".join(filter(None, paragraphs)) + "\n"
