"""Long use grows neither host nor device memory."""

import ctypes
import gc
import unittest

from paraview import simple

from contract.common import smooth_mesh
from contract.table import PROXIES
from support.checks import for_each
from support.pipeline import SeededStage, Stage, survey_devices

KIB = 1024


class MallocInfo(ctypes.Structure):
    _fields_ = [(f"field{index}", ctypes.c_size_t) for index in range(10)]


def memory():
    """Bytes in use on the heap, and MiB that Gyre holds on each device and in its pool."""
    gc.collect()
    held = list(survey_devices().HeldMemory)
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocInfo
    info = mallinfo()
    mapped, from_arenas = info.field4, info.field7
    return mapped + from_arenas, held


def growth(action, count):
    """Of the heap for each action, and of what Gyre holds."""
    for index in range(count // 5):  # Caches and pools fill first.
        action(index)
    heap, held = memory()
    for index in range(count):
        action(index)
    heap_after, held_after = memory()
    return (heap_after - heap) / count, [
        after - before for before, after in zip(held, held_after, strict=True)
    ]


class TestLeaks(unittest.TestCase):
    @for_each(PROXIES)
    def test_500_updates(self, row):
        """On two meshes in turn, of which the smallest array has 1 KiB."""
        meshes = [smooth_mesh().moved(lambda x, size=size: size * x).grid() for size in (1, 1.01)]
        with row.stage(meshes[0]) as stage:
            feed = Stage.feed if isinstance(stage, SeededStage) else type(stage).feed  # Seeds stay.

            def update(index):
                if not row.is_source and index % 2:
                    feed(stage, meshes[index // 2 % 2])
                stage.update(0.1)

            heap, held = growth(update, 500)
        print(f"{row.proxy}: {heap:.0f} bytes an update")
        self.assertLess(heap, KIB / 8)
        self.assertFalse(any(held))

    @for_each(PROXIES)
    def test_100_lives(self, row):
        """ParaView keeps about 300 bytes for each proxy or subproxy that it has had, its own included."""
        proxies = []

        def live(_):
            with row.stage(smooth_mesh().grid()) as stage:
                stage.update(0.1)
                proxies[:] = [len(simple.GetSources())]

        heap, held = growth(live, 100)
        print(f"{row.proxy}: {heap:.0f} bytes a life of {proxies[0]} proxies")
        self.assertLess(heap, proxies[0] * KIB)
        self.assertFalse(any(held) or any(memory()[1]))
