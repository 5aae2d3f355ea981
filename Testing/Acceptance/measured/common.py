"""Images of measured vectors, and files of them."""

import atexit
import functools
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from poisson.common import box
from support import datasets
from support.mesh import FIELD, POINTS, set_array
from support.pipeline import run

sys.path.append(str(Path(__file__).resolve().parents[2] / "Reference"))
import measured_flows as flows  # noqa: F401

READER, CLEANER = "GyrePIVReader", "GyreCleanVectors"


def unit_grid(*counts):
    """An image with a spacing of 1."""
    return box(counts, [count - 1 for count in counts])


def with_vectors(data, vectors, location=POINTS, **others):
    for name, values in {FIELD: vectors, **others}.items():
        set_array(data, location, name, values)
    return data


def cleaned(data, location=POINTS, array=FIELD, **properties):
    return run(CLEANER, data, Vectors=[location, array], **properties)


def flags(data, name, location=POINTS):
    return datasets.values(data, location, name)[:, 0] > 0


@functools.cache
def folder():
    path = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return Path(path)


def saved(content, name="vectors.txt"):
    path = folder() / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(path)


def table(rows, header="x,y,u,v", separator=",", form="{:.9g}"):
    lines = [separator.join(map(form.format, row)) for row in np.asarray(rows).tolist()]
    return "\n".join([header, *lines] if header else lines) + "\n"


def lattice(*axes):
    """With x fastest."""
    return np.stack(np.meshgrid(*axes[::-1], indexing="ij")[::-1], axis=-1).reshape(-1, len(axes))


def read(content, **properties):
    return run(READER, FileName=saved(content), **properties)
