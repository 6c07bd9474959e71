"""Operations that compiled code and the plain Python twin must each do their own way."""

from collections.abc import Callable
from typing import Any, TypeVar

from balance.engine.records import Layout

F = TypeVar("F", bound=Callable[..., Any])

DEFER = -(1 << 62)  # what a policy's None becomes

# The fields that code can be compiled for one value of, under a field that only their record has.
KNOWABLE = {
    "_legal": {"players", "_host", "_listening", "_has_bots", "_is_view", "_utility_is_score"},
    "_is_table": {
        *("step", "standing", "seats", "words", "shown_count", "lucks", "measures", "labels"),
        *("sides", "first_side_label", "observed", "restriction_count", "stride"),
    },
}


def compiled_as(replacement: Callable[..., Any] | None = None) -> Callable[[F], F]:
    """Compiled code calls `replacement` instead, or else the intrinsic with this function's name."""

    def mark(function: F) -> F:
        vars(function)["_compiled_as"] = replacement or function.__name__
        return function

    return mark


@compiled_as()
def call(function: Any, arguments: tuple[Any, ...]) -> int:
    """Call a separately compiled function through its handle."""
    return function(*arguments)  # type: ignore[no-any-return]


@compiled_as()
def record_at(handle: Any, layout: Layout) -> Any:
    """The record behind a handle, with the fields that `layout` starts it with."""
    return handle


@compiled_as()
def scratch(layout: Layout) -> Any:
    """A record that lasts until its function returns. Set each field before reading it."""
    return layout.twin()


@compiled_as()
def words_at(handle: Any, count: int) -> Any:
    """The memory behind a handle, as 64-bit words. Compiled code only."""
    raise NotImplementedError


def _words_of_row(handle: Any, row: int, width: int) -> Any:
    return words_at(handle + 8 * width * row, width)


@compiled_as(_words_of_row)
def row_at(handle: Any, row: int, width: int) -> Any:
    """One row of the matrix of 64-bit words behind a handle."""
    return handle[row]


@compiled_as()
def bytes_at(handle: Any, count: int) -> Any:
    """The memory behind a handle, as bytes. Compiled code only."""
    raise NotImplementedError


@compiled_as()
def mask_eight_words(target: int, source: int, mask: int) -> None:
    """Copy eight words from one address to another, keeping the bits set at a third. Compiled code only."""
    raise NotImplementedError


@compiled_as()
def copy_bytes(target: int, source: int, count: int) -> None:
    """Copy memory between two addresses that don't overlap. Compiled code only."""
    raise NotImplementedError


@compiled_as()
def read_only_head(array: Any, count: int) -> Any:
    """An array's first elements, which can't be written through the result."""
    head = array[:count]
    head.flags.writeable = False
    return head


@compiled_as()
def as_action(choice: Any) -> int:
    """What a policy returned, as an action or DEFER."""
    if choice is None:
        return DEFER
    if int(choice) != choice or isinstance(choice, float):
        raise TypeError(f"a policy returns one of the legal actions or None, not {choice!r}")
    return int(choice)


@compiled_as()
def lowest_bit(mask: int) -> int:
    """Returns the place of the lowest bit that is set in `mask`, which mustn't be 0.

    >>> import balance as bl
    >>> bl.lowest_bit(0b10100)
    2
    """
    return (int(mask) & -int(mask)).bit_length() - 1


@compiled_as()
def either(test: bool, one: int, other: int) -> int:
    """`one if test else other`, with no branch for the processor to guess wrong."""
    return one if test else other


@compiled_as()
def count_bits(mask: int) -> int:
    return int(mask).bit_count()


@compiled_as()
def nth_bit(mask: int, nth: int) -> int:
    """The place of a set bit, where `nth` is how many are set below it."""
    for _ in range(nth):
        mask &= mask - 1
    return lowest_bit(mask)


@compiled_as()
def wrapping_add(a: int, b: int) -> int:
    """The sum as signed 64-bit arithmetic gives it."""
    return (int(a) + int(b) + 2**63) % 2**64 - 2**63


@compiled_as()
def mix(word: int) -> int:
    """The splitmix64 finaliser (Steele, Lea and Flood, 2014), on signed words."""
    z = int(word) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return wrapping_add(z ^ z >> 31, 0)


@compiled_as()
def folded(a: int, b: int) -> int:
    """The two halves of a 128-bit product, one laid over the other. It is a quicker hash than `mix`."""
    product = int(a) % 2**64 * (int(b) % 2**64)
    return wrapping_add(product ^ product >> 64, 0)
