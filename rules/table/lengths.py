"""Lengths as players write them: `25mm`, `2,5 cm`, `1 1/2 in`, `4' 6"`."""

import re
import unicodedata

from rules.table.words import quoted

MM = 1 / 25.4
LONGEST = 1200.0

Point = tuple[float, float]

_UNITS = {
    r"mm|millimet(?:re|er)s?": MM,
    r"cm|centimet(?:re|er)s?": 10 * MM,
    r"met(?:re|er)s?|m": 1000 * MM,
    r"inch(?:es)?|ins?|\"": 1.0,
    r"f(?:oo|ee)?t|'": 12.0,
}
_NUMBER = r"(?:\d+[ -])?\d+ ?/ ?\d+|\d*[.,]?\d+"
_UNIT = "|".join(_UNITS)
_LENGTH = re.compile(rf"([+-]?) ?({_NUMBER}) ?({_UNIT})\.?(?:[ -]*({_NUMBER}) ?({_UNIT})\.?)?")
_MARKS = str.maketrans({"’": "'", "‘": "'", "′": "'", "”": '"', "“": '"', "⁄": "/", "−": "-", "×": "x", "*": "x"})


def typed(value: object) -> str:
    """One spelling for the marks, fractions and spaces that keyboards and word processors produce."""
    if len(text := str(value)) > 80:
        raise ValueError(f'{quoted(value)} is too long to be a size. Write it like "25mm".')
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    return " ".join(unicodedata.normalize("NFKC", text).translate(_MARKS).replace("''", '"').lower().split())


def bare_number(value: object) -> float | None:
    """The number that was typed, if it came with no unit."""
    text = typed(value) if len(str(value)) <= 80 else ""
    return _inches(text, "in") if re.fullmatch(_NUMBER, text) and not re.search(r"/ ?0+$", text) else None


def parse_length(value: object) -> float:
    """The length in inches, or a `ValueError` that says how to write it."""
    text = typed(value)
    if re.fullmatch(rf"[+-]?(?:{_NUMBER})", text):
        raise ValueError(f'{text} has no unit. Write it in quotes with one, such as "{text}mm" or "{text}in".')
    match = _LENGTH.fullmatch(text)
    if not match or (match[4] and _inches_in(match[5]) >= _inches_in(match[3])):
        raise ValueError(f'{quoted(value)} is not a length. Write a number and mm, cm, m, in or ft, such as "25mm".')
    inches = _inches(match[2], match[3]) + (_inches(match[4], match[5]) if match[4] else 0)
    if inches > LONGEST:
        raise ValueError(f"{quoted(value)} is longer than any table. Check its unit.")
    return -inches if match[1] == "-" else inches


def parse_pair(value: object) -> Point:
    """Two lengths: `["6ft", "4ft"]`, `"6ft x 4ft"` or `"6x4 ft"`."""
    if isinstance(value, str) and len(parts := [part.strip() for part in typed(value).split("x")]) == 2:
        unit = re.search(rf"(?:{_UNIT})$", parts[1])
        if unit and re.fullmatch(_NUMBER, parts[0]):
            parts[0] += unit[0]
        value = parts
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(f'{quoted(value)} is not two lengths. Write them like ["6ft", "4ft"].')
    return parse_length(value[0]), parse_length(value[1])


def _inches_in(unit: str) -> float:
    return next(inches for pattern, inches in _UNITS.items() if re.fullmatch(pattern, unit))


def _inches(number: str, unit: str) -> float:
    if fraction := re.fullmatch(r"(?:(\d+)[ -])?(\d+) ?/ ?(\d+)", number):
        if not int(fraction[3]):
            raise ValueError(f"{number} divides by zero. Write a fraction like 1/2.")
        return (int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])) * _inches_in(unit)
    if _inches_in(unit) == MM and re.fullmatch(r"[1-9]\d?,\d{3}", number):
        whole, decimal = number.replace(",", ""), number.replace(",", ".")
        raise ValueError(f'"{number} mm" could mean {whole} mm or {decimal} mm. Write it without the comma.')
    return float(number.replace(",", ".")) * _inches_in(unit)


def inches(length: float) -> str:
    """A length for a sentence: `6"`, `7.4"`."""
    return f'{round(length, 1) + 0:g}"'
