"""Numba's pages of typing errors, cut down to the author's line and one plain hint."""

import difflib
import linecache
import re
from types import CodeType
from typing import Any

from balance.errors import Broken

HINTS = (
    (r"A policy returns[^\n]*", r"\g<0>"),
    (r"Untyped global name '(\w+)'", r"\1 can't be used in compiled code."),
    (r"Cannot unify (\S+) and (\S+)", r"One variable is given two kinds of value (\1 and \2). Keep it to one."),
    (r"Can't unify return type", "The function returns different kinds of value. Keep it to one."),
    (r"setitem\(readonly", "This array is read-only: the legal list and constants can't be changed."),
    (r"(?:get|set)item\([^\n]*float64\)|item\(\w*array\([^\n]*\), float64", "An index must be whole: use // or int()."),
    (r"(?:get|set)item\(", "This indexing doesn't fit the field: check its number of dimensions."),
    (r"yield|generator|closure", "Generator expressions don't compile. Write a for loop."),
    (r"[Uu]nsupported (?:opcode|bytecode)|Use of unsupported", "This syntax doesn't compile. Use plain if and for."),
    (r"missing a required argument[^\n]*|too many positional arguments|got an unexpected keyword[^\n]*", r"\g<0>."),
    (r"<unknown function>", "A value given to this call is of the wrong kind, such as a fraction for a whole number."),
    (r"No implementation of function[^\n]*\n\s*\n? >>> ([^\n]{1,100})", r"Compiled code has no \1."),
)
GENERAL = "Compiled code is limited to numbers, fields, tuples, if, for, while, and calls to plain functions."


def _hint(message: str, arguments: tuple[Any, ...]) -> str:
    if missing := re.search(r"Unknown attribute '(\w+)'|Field '(\w+)' was not found|setattr.*\)\.(\w+) = ", message):
        name = next(group for group in missing.groups() if group)
        fields = [field for kind in arguments for field in getattr(kind, "fields", ()) if field[0] != "_"]
        near = difflib.get_close_matches(name, fields, n=1)
        if name.startswith("_"):
            return f"{name} can't be used here. Make a helper a plain function, and pass it `self`."
        return f"There is no field {name} here. " + (f"Did you mean {near[0]}?" if near else "Declare it first.")
    for pattern, hint in HINTS:
        if match := re.search(pattern, message):
            return match.expand(hint)
    return GENERAL


def explain(error: Exception, code: CodeType, arguments: tuple[Any, ...]) -> Broken:
    """The error for a function that Numba couldn't compile for arguments of these types."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    message = re.sub(r"Record\([^\n]*?;(?:True|False)\)", "record", message)
    file = re.escape(code.co_filename)
    place = getattr(error, "loc", None)
    if getattr(place, "filename", None) == code.co_filename:
        line = getattr(place, "line", code.co_firstlineno)
    else:
        mention = re.search(rf"{file} \((\d+)\)|[Ll]ine (\d+)", message)
        line = int(mention[1] or mention[2]) if mention else code.co_firstlineno
    source = linecache.getline(code.co_filename, line).strip()
    quoted = f"\n    {source}" if source else ""
    return Broken(f"{code.co_filename}, line {line}: can't compile {code.co_name}. {_hint(message, arguments)}{quoted}")
