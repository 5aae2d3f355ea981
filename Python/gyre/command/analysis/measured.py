"""Tells measured flows from computed ones, and cleans them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

from ..options import Options
from ..reading.readers import Reader
from . import mesh, velocity
from .filters import run_filter
from .flow import Cleaning, Flow

# A solver writes these, and a camera does not.
COMPUTED_NAMES = ("p", "pressure", "staticpressure", "cp", *velocity.DENSITY_NAMES)
PATCH = 6  # points along the side of a patch that is tested for noise
LEAST_NOISY_SHARE = 0.05


def _has_patches_of_noise(flow: Flow) -> bool:
    """In white noise, neighbours differ as much as strangers do. It looks at one plane of a single image."""
    data = flow.velocity.source.data
    if not (data.IsA("vtkImageData") or data.IsA("vtkRectilinearGrid")):
        return False
    shape = np.array(data.GetDimensions()[::-1])
    shape = np.maximum(shape - (flow.velocity.association == "CELLS"), 1)
    array = mesh.arrays_at(data, flow.velocity.association).GetArray(flow.velocity.name)
    plane = vtk_to_numpy(array).reshape(*shape, -1).take(shape.min() // 2, axis=shape.argmin())
    rows, columns = np.array(plane.shape[:2]) // PATCH
    if rows * columns == 0:
        return False
    patches = np.nan_to_num(plane[: rows * PATCH, : columns * PATCH].astype(np.float64))
    patches = patches.reshape(rows, PATCH, columns, PATCH, -1)
    energy = np.mean(patches**2, axis=(1, 3, 4))
    changes = np.minimum(*(np.mean(np.diff(patches, axis=axis) ** 2, axis=(1, 3, 4)) for axis in (1, 3)))
    # Round-off in a fluid at rest is noise too.
    is_noise = (changes > 1.5 * energy) & (energy > 1e-5 * energy.max())
    return bool(is_noise.mean() > LEAST_NOISY_SHARE)


def is_measured(flow: Flow, reader: Reader, options: Options) -> bool:
    if options.measured is not None or "cleaning" in options.properties:
        return options.measured is not False
    if velocity.first_named(velocity.list_arrays(flow.velocity.source), COMPUTED_NAMES):
        return False
    return reader.may_be_measured or _has_patches_of_noise(flow)


def cleaned(flow: Flow) -> Flow:
    done = run_filter("cleaning", flow, {"smoothing": -1} | flow.properties.get("cleaning", {}))
    shape = mesh.survey(done.source.data)
    replaced, valid = (
        mesh.values(shape.volume, flow.velocity.association, name) for name in ("Replaced", "ValidMask")
    )
    cleaning = Cleaning(
        len(valid),
        int(replaced.sum()),
        int((valid == 0).sum()),
        done.reports["last_noise"],
        done.reports["last_smoothing"],
    )
    return replace(
        flow,
        velocity=replace(flow.velocity, source=done.source),
        mesh=replace(flow.mesh, volume=shape.volume, boundary=shape.boundary),
        cleaning=cleaning,
    )
