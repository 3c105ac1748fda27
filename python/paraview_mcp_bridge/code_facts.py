"""What a piece of Python reads, writes, risks and seeds, going by its syntax tree. It can miss what is hidden."""

import ast
import enum
import functools
import linecache
import os
import pathlib
import sys
import textwrap
from typing import Any, Iterator, NamedTuple


class Trait(enum.Enum):
    """The values are the words for the analyst who approves the code."""

    DELETES = "deletes or moves files"
    RUNS_PROGRAM = "runs a program"
    USES_NETWORK = "uses the network"
    WRITES = "writes files"
    HIDES_CODE = "runs code that is not shown"
    REMOVES_WORK = "removes work from the scene"
    WRITES_UNSEEN = "writes files from C, where no audit hook sees it"
    READS_OUTSIDE = "reads files, the clock or the environment"
    READS_UNSEEN = "reads files from C, where no audit hook sees it, or draws on the system's randomness"
    REACHES_ANY_VARIABLE = "can reach variables that it does not name"


# A name with a dot counts only in that combination.
NAMES = {
    Trait.DELETES: "os.remove os.rename os.replace os.truncate shutil.move unlink rmtree rmdir removedirs",
    Trait.RUNS_PROGRAM: "subprocess os.system os.popen os.fork os.execv os.execvp os.kill Popen multiprocessing",
    Trait.USES_NETWORK: "urllib urlopen urlretrieve requests httpx socket http.client ftplib smtplib paramiko Connect",
    Trait.WRITES: "SaveData SaveScreenshot SaveAnimation SaveAnimationGeometry SaveState SaveExtracts ExportView "
    "ExportScene CreateWriter WriteImage Write savefig savetxt savez np.save numpy.save tofile to_csv to_hdf to_netcdf "
    "post.figure write_text write_bytes makedirs mkdir chmod shutil.copy copyfile copytree h5py netCDF4 sqlite3",
    Trait.HIDES_CODE: "exec eval __import__ ctypes LoadPlugin runpy",
    Trait.REMOVES_WORK: "Delete ResetSession Disconnect LoadState RemoveLayout RemoveViewsAndLayouts",
    Trait.WRITES_UNSEEN: "h5py netCDF4 sqlite3 to_hdf to_netcdf SaveExtracts Write",
    Trait.READS_OUTSIDE: "open load loadtxt genfromtxt fromfile read_csv read_text read_bytes SetFileName h5py netCDF4 "
    "environ listdir glob subprocess requests urllib socket datetime urandom uuid secrets "
    "time.time time.time_ns time.perf_counter time.monotonic time.localtime time.gmtime time.strftime time.ctime",
    Trait.READS_UNSEEN: "h5py netCDF4 xarray sqlite3 read_hdf read_parquet ctypes SetFileName urandom uuid secrets",
    Trait.REACHES_ANY_VARIABLE: "globals locals vars exec eval __main__",
}
RISKS = (Trait.DELETES, Trait.RUNS_PROGRAM, Trait.USES_NETWORK, Trait.WRITES, Trait.HIDES_CODE, Trait.REMOVES_WORK)
DRAWING = {"random", "rand", "randn", "randint", "Random"}
SEEDING = {"seed", "RandomSeed"}
GENERATORS = {"default_rng", "RandomState", "random.Random", "PCG64", "MT19937", "Generator"}
# ParaView's functions that start like this return True to say no more than that they worked.
COMMANDS = ("Save", "Export", "Write", "Apply", "Rescale", "Set", "Assign", "Update", "Invert", "Hide", "MapControl")


WRITE_TO_FIRST_ARGUMENT = "open SaveData SaveScreenshot SaveState ExportView figure savefig savetxt to_csv".split()


class Use(NamedTuple):
    """A name that the code reads or imports, with its imports resolved: `np.random.rand` is numpy, random, rand."""

    parts: list[str]
    line: int
    call: ast.Call | None = None

    def first_among(self, names: set[str]) -> str:
        pairs = map(".".join, zip(self.parts, self.parts[1:]))
        return next((name for name in (*self.parts, *pairs) if name in names), "")

    def name_with(self, trait: Trait) -> str:
        return self.first_among(names_with(trait))

    def arguments(self) -> list[ast.expr]:
        return [*self.call.args, *(keyword.value for keyword in self.call.keywords)] if self.call else []


@functools.cache
def names_with(trait: Trait) -> set[str]:
    return set(NAMES[trait].split())


def parse(code: str) -> ast.Module:
    """Code that is not valid does nothing."""
    try:
        return ast.parse(textwrap.dedent(code))
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def uses_in(module: ast.AST) -> list[Use]:
    """In the order of their lines."""
    nodes = list(ast.walk(module))
    imported: dict[str, list[str]] = {}
    uses = []
    for node in nodes:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split(".")
                imported[alias.asname or alias.name] = parts
                uses.append(Use(parts, node.lineno))
    calls = {id(node.func): node for node in nodes if isinstance(node, ast.Call)}
    inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        is_read = isinstance(node, ast.Attribute) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        if is_read and id(node) not in inner:
            base: Any = node
            parts = []
            while isinstance(base, ast.Attribute):
                parts, base = [base.attr, *parts], base.value
            start = imported.get(base.id, [base.id]) if isinstance(base, ast.Name) else [""]
            uses.append(Use(start + parts, getattr(node, "end_lineno"), calls.get(id(node))))
    return sorted(uses, key=lambda use: use.line)


def names_used_with(trait: Trait, uses: list[Use]) -> list[str]:
    return sorted({use.name_with(trait) for use in uses} - {""})


def opens_for_writing(use: Use) -> bool:
    modes = (each.value for each in use.arguments() if isinstance(each, ast.Constant) and isinstance(each.value, str))
    return use.parts[-1] == "open" and any(set(mode) <= set("wax+rbt") and set(mode) & set("wax+") for mode in modes)


def text_of(node: ast.AST, known: dict[str, str]) -> str | None:
    """What an expression of texts and paths gives, if that can be told without running any code."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else None
    if isinstance(node, ast.Name):
        return known.get(node.id)
    parts: list[Any] = []
    if isinstance(node, ast.JoinedStr):
        parts = [part.value if isinstance(part, ast.FormattedValue) else part for part in node.values]
    elif isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Div)):
        parts = [node.left, ast.Constant("/" if isinstance(node.op, ast.Div) else ""), node.right]
    elif isinstance(node, ast.Call) and len(node.args) == 1 and ast.unparse(node.func).endswith(("Path", "str")):
        parts = node.args
    texts = [text_of(part, known) for part in parts]
    return None if not texts or None in texts else "".join(map(str, texts))


def texts_known_in(module: ast.Module, variables: dict[str, Any]) -> dict[str, str]:
    """The variables that hold a text or a path, unless the code binds them more than once, or in a loop."""
    stores = [node.id for node in ast.walk(module) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    kinds = (str, type(pathlib.Path()))
    known = {name: str(value) for name, value in variables.items() if type(value) in kinds and name not in stores}
    for statement in (statement for statement in module.body if isinstance(statement, ast.Assign)):
        name = getattr(statement.targets[0], "id", "")
        if stores.count(name) == 1 and (text := text_of(statement.value, known)):
            known[name] = text
    return known


def describe_write(use: Use, known: dict[str, str]) -> str:
    is_given_a_path = use.call and use.parts[-1] in WRITE_TO_FIRST_ARGUMENT and use.arguments()
    path = text_of(use.arguments()[0], known) if is_given_a_path else None
    if not path:
        return "writes files, and may overwrite some"
    path = os.path.abspath(path)
    if not os.path.exists(path):
        return f"writes files: it creates {path}"
    appends = use.parts[-1] == "open" and any("a" in str(getattr(mode, "value", "")) for mode in use.arguments()[1:2])
    return f"writes files: it {'adds to' if appends else 'overwrites'} {path}"


def risky_lines(code: str, variables: dict[str, Any]) -> list[tuple[int, str, bool]]:
    """For each, its number from 0, the reasons, and whether one of them reaches beyond the scene."""
    lines: dict[int, dict[str, None]] = {}
    known = texts_known_in(module := parse(code), variables)
    for use in uses_in(module):
        for trait in RISKS:
            if use.name_with(trait) or (trait is Trait.WRITES and opens_for_writing(use)):
                reason = describe_write(use, known) if trait is Trait.WRITES else trait.value
                lines.setdefault(use.line - 1, {})[reason] = None
    return [(line, ", ".join(reasons), list(reasons) != [Trait.REMOVES_WORK.value]) for line, reasons in lines.items()]


@functools.lru_cache(maxsize=256)
def unrepeatable_name(code: str) -> str:
    """The first name that uses unseeded chance, the clock or the world outside; else ""."""
    module = parse(code)
    return name_of_outside_input(module, uses_in(module), Trait.READS_OUTSIDE)


def unseen_input_in(file: str) -> str:
    module = parse("".join(linecache.getlines(file)))
    return name_of_outside_input(module, uses_in(module), Trait.READS_UNSEEN)


def name_of_outside_input(module: ast.Module, uses: list[Use], trait: Trait) -> str:
    """The first name that has the trait, or that uses unseeded chance; else ""."""
    generators = {"", *generator_variables(module)}  # "" is the result of a call, which is judged by itself.
    seeded: list[list[str]] = []
    for use in uses:
        is_given_a_seed = any(getattr(each, "value", True) is not None for each in use.arguments())
        if use.call and use.parts[-1].startswith("vtk") and use.parts[-1].endswith(("Reader", "Importer")):
            return use.parts[-1]
        if outside := use.name_with(trait):
            return outside.partition(".")[0]
        if use.call and use.parts[-1] in SEEDING and is_given_a_seed:
            seeded.append(use.parts[:-1])  # Python's generator, NumPy's and VTK's are each seeded on their own.
        elif use.call and use.first_among(GENERATORS):
            if not is_given_a_seed:
                return use.parts[-1]
        elif use.call and use.parts[0] not in generators and use.parts[:-1] not in seeded:
            if drawing := use.first_among(DRAWING):
                return drawing
    return ""


def generator_variables(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            if any(use.first_among(GENERATORS | {"Random"}) for use in uses_in(node.value.func)):
                yield from (target.id for target in node.targets if isinstance(target, ast.Name))


def mentioned_names(module: ast.Module) -> set[str]:
    return {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}


def names_read_before_bound(module: ast.Module) -> set[str]:
    names: set[str] = set()
    bound: set[str] = set()
    for statement in module.body:
        nodes = list(ast.walk(statement))
        used = [node for node in nodes if isinstance(node, ast.Name)]
        stored = {node.id for node in used if isinstance(node.ctx, ast.Store)}
        stored |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        # A loop or a block binds its names before it reads them. An assignment reads first.
        reads_first = isinstance(statement, (ast.Assign, ast.AugAssign))
        read = {node.id for node in used if isinstance(node.ctx, ast.Load) or isinstance(statement, ast.AugAssign)}
        names |= read - (bound if reads_first else bound | stored)
        bound |= stored
    return names


def imported_names(module: ast.Module, values: dict[str, Any]) -> set[str]:
    """The variables that the code's `from … import` has bound, and that it has not assigned to since."""
    names = set()
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and (source := sys.modules.get(node.module or "")):
            for alias in node.names:
                origins = {name: name for name in vars(source)} if alias.name == "*" else {}
                origins[alias.asname or alias.name] = alias.name
                names |= {new for new, old in origins.items() if new in values and values[new] is vars(source).get(old)}
    return names


def names_a_result(statement: ast.stmt | None) -> bool:
    call = getattr(statement, "value", None)
    return isinstance(call, ast.Call) and ast.unparse(call.func) == "post.result"


def is_command(statement: ast.AST | None) -> bool:
    """Whether it calls one of ParaView's functions whose True is not worth telling."""
    function = getattr(getattr(statement, "value", None), "func", None)
    return str(getattr(function, "id", None) or getattr(function, "attr", "")).startswith(COMMANDS)
