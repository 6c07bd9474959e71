import numpy as np

from balance.engine import lanes, octets
from balance.engine.kernel.learning.thinking import _exp
from balance.engine.linking import Linker

ROW = lanes.ROW


def work(table):
    a, b = lanes.lanes_at(table), lanes.lanes_at(table + ROW)
    lanes.put_lanes(table + 2 * ROW, (a * b + a) * 0.1 - b / lanes.root(a * a + 1.0))
    lanes.put_lanes(table + 3 * ROW, lanes.where_positive(a, b))
    lanes.put_lanes(table + 4 * ROW, lanes.as_real(lanes.whole_sum(lanes.as_whole(a * 9.0), lanes.as_whole(b * 9.0))))
    lanes.put_lane(table + 5 * ROW, 7, lanes.total(a))
    return lanes.positive_mask(a)


def test_every_operation_is_rounded_as_ieee_single_precision_says():
    table = np.zeros((6, lanes.WIDTH), np.float32)
    a, b = table[:2] = np.random.default_rng(0).normal(size=(2, lanes.WIDTH)).astype(np.float32)
    mask = Linker().kernel(work, (int,), jit=True)(table.ctypes.data)
    folded, tenth, one, nine = a, *np.float32([0.1, 1, 9])
    while len(folded) > 1:
        folded = folded[: len(folded) // 2] + folded[len(folded) // 2 :]
    assert (table[2] == (a * b + a) * tenth - b / np.sqrt(a * a + one)).all()
    assert (table[3] == np.where(a > 0, b, 0)).all()
    assert (table[4] == np.rint(a * nine) + np.rint(b * nine)).all()
    assert table[5, 7] == folded[0]
    assert [mask >> lane & 1 for lane in range(lanes.WIDTH)] == (a > 0).tolist()


def test_the_portable_exponential_is_close():
    powers = np.linspace(-12, 0, 50)
    assert np.allclose([_exp(power) for power in powers], np.exp(powers), rtol=1e-4, atol=0)


def read_eight(table, memory, out):
    offsets, shifts = octets.octet_at(table), octets.octet_at(table + 32)
    narrow = octets.clamped(octets.gathered(memory, offsets) << shifts >> shifts, shifts * -9, shifts * 9)
    wide = octets.gathered_wide(memory, offsets, shifts, shifts + shifts)
    count = octets.put_chosen(out, narrow & 0xFFFF, narrow > 0)
    return count + 10 * octets.put_chosen(out + 8 * count, wide & 0xFFFF, wide | -1)


def test_octets_gather_shift_clamp_and_pack_as_numpy_does():
    rng, compiled = np.random.default_rng(0), Linker().kernel(read_eight, (int, int, int), jit=True)
    for _ in range(200):
        memory, out = rng.integers(0, 256, 64, np.uint8), np.zeros(16, np.int64)
        offsets, shifts = table = np.array([rng.integers(0, 56, 8), rng.integers(0, 31, 8)], np.int32)
        halves, words = (np.array([memory[at : at + 8].view(kind)[0] for at in offsets]) for kind in ("i4", "i8"))
        narrow = np.clip(halves << shifts >> shifts, -9 * shifts, 9 * shifts)
        wide = np.clip(words << shifts >> 2 * shifts, -(2**31), 2**31 - 1)
        expected = [*narrow[narrow > 0], *wide & 0xFFFF]
        assert compiled(table.ctypes.data, memory.ctypes.data, out.ctypes.data) == 80 + len(expected) - 8
        assert out[: len(expected)].tolist() == expected
