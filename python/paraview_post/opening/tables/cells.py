"""What the text of one cell of a table may be."""

import functools
import re

PLAIN_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.I | re.A)
# By decimal mark, the whole part of a number that has thousands marks.
GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{others}]\d{{3}})+(?=[{mark}eE]|$)", re.A)
    for mark, others in ((".", ", '’"), (",", ". '’"))
}
FORTRAN_DOUBLE = re.compile(r"([-+]?(?:\d+\.\d*|\.\d+|\d+(?=d[-+])))d([-+]?\d+)", re.I | re.A)
# Fortran omits the E before an exponent of three digits. Such a text may also be a range.
BARE_EXPONENT = re.compile(r"([-+]?(?:\d+\.\d*|\.\d+))([-+]\d{3})", re.A)
MISSING = set("na n/a #n/a #div/0! #value! #num! #ref! #name? null none - – — ?".split())
BELOW_LIMIT = set("nd n.d. bdl <lod <loq <dl".split())
UNITS = set(
    "% m mm cm km µm um nm s ms µs min h d yr g mg µg kg t l L ml mL K °C °F degC deg ° rad Pa hPa kPa MPa GPa bar psi "
    "N kN Nm J kJ W kW MW V mV A mA Hz kHz rpm mol ppm ppb".split()
)
DIGITS_ALIKE = str.maketrans("023456789\x01", "1111111110")


def with_exponent_letter(text: str) -> str:
    """Gives "1.5D+03" or "0.58-104" the E that others expect, and leaves any other text as it is."""
    match = FORTRAN_DOUBLE.fullmatch(text) or BARE_EXPONENT.fullmatch(text)
    return f"{match[1]}E{match[2]}" if match else text


def describe_bare_exponent(text: str) -> str:
    return f"{text} is taken for a number with a Fortran exponent, {with_exponent_letter(text)}"


def as_number(text: str, mark: str = ".") -> str | None:
    """The number as every ParaView reads it, if that is what the text is where `mark` is the decimal mark."""
    if mark != "." or not PLAIN_NUMBER.fullmatch(text):
        if whole := GROUPED[mark].match(text):
            text = re.sub(r"[^-+\d]", "", whole[0]) + text[whole.end() :]
        if mark != "." and "." in text:
            return None
        text = with_exponent_letter(text.replace(mark, "."))
        if not PLAIN_NUMBER.fullmatch(text):
            return None
    return text.removeprefix("+")


@functools.lru_cache(4096)
def is_number(text: str) -> bool:
    return bool(as_number(text, ".") or as_number(text, ","))


def is_missing(text: str) -> bool:
    """Fortran prints stars for a number that does not fit."""
    return not text.strip("*") or text.lower() in MISSING


def components_of(text: str) -> list[str]:
    """The numbers of "(1 2 3)" or "((1 2) (3 4))". Any other text has none; "(5)" is an accountant's minus."""
    if not (text.startswith("(") and text.endswith(")")) or (" " not in text and is_number(text[1:-1])):
        return []
    numbers = re.findall(r"[^(),\s]+", text)
    return numbers if len(numbers) > 1 and all(map(as_number, numbers)) else []


@functools.lru_cache(4096)
def is_value(text: str) -> bool:
    """A number, a vector, or what stands for a measurement, such as "<0.01" or "n.d."."""
    return is_number(text.lstrip("<>=~≤≥ ")) or bool(components_of(text)) or text.lower() in BELOW_LIMIT


def is_unit(text: str) -> bool:
    if text[:1] + text[-1:] in ("[]", "()"):
        return not is_value(text) and not is_number(text[1:-1])
    parts = re.sub(r"[-/*^.\d²³]", " ", text).split()
    return bool(parts) and UNITS.issuperset(parts)


def shapes_of(cells: list[str]) -> list[str]:
    """The cells with each digit as a 1, except for a leading 0.

    A shape is read as its cell is, and a column of numbers has few shapes, so each is looked at only once.
    """
    text = "\0" + "\0".join(cells)
    for before in "\0-+":
        text = text.replace(before + "0", before + "\x01")
    return text.translate(DIGITS_ALIKE).split("\0")[1:]
