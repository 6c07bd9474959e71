"""Octets: eight 32-bit whole numbers that compiled code works on at once. A network reads its inputs with them.

They take + - * & | << and >>, with each other or with a number on the right, and so does >, which gives -1 where it
holds and 0 elsewhere. All of this is for compiled code only.
"""

from typing import Any

from balance.engine.dual import compiled_as

EIGHT = 8

Octet = Any


@compiled_as()
def octet_at(address: int) -> Octet:
    raise NotImplementedError


@compiled_as()
def gathered(address: int, offsets: Octet) -> Octet:
    """The 32 bits that lie so many bytes after an address."""
    raise NotImplementedError


@compiled_as()
def gathered_wide(address: int, offsets: Octet, left: Octet, right: Octet) -> Octet:
    """`word << left >> right` for the 64 bits at each offset, or the nearest that 32 bits can hold."""
    raise NotImplementedError


@compiled_as()
def clamped(numbers: Octet, low: Octet, high: Octet) -> Octet:
    raise NotImplementedError


@compiled_as()
def put_chosen(address: int, numbers: Octet, chosen: Octet) -> int:
    """Write as words, in order, the numbers where `chosen` is -1, and return how many. It needs room for all eight."""
    raise NotImplementedError
