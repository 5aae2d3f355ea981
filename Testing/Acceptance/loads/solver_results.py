"""What OpenFOAM itself wrote: the tables in postProcessing/, and the values on patches."""

import gzip
import re

import numpy as np

from support import files

NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"


def _folder(case):
    return files.case_folder(case) if isinstance(case, str) else case


def table(case, pattern):
    """The rows of all files that fit, by their time."""
    rows = {}
    for path in sorted((_folder(case) / "postProcessing").glob(pattern)):
        for line in path.read_text().splitlines():
            if not line.startswith("#"):
                time, *values = map(float, re.findall(NUMBER, line))
                rows[round(time, 6)] = np.array(values)
    return rows


def on_patch(case, time, field, patch, width=3):
    path = _folder(case) / f"{time:g}" / field
    text = (
        path.read_text()
        if path.exists()
        else gzip.decompress(path.with_name(f"{path.name}.gz").read_bytes()).decode()
    )
    entry = re.search(rf"\b{patch}\s*{{[^}}]*?\bvalue\s+(?:nonuniform List<\w+>\s*\d+|uniform)([^;]*);", text)
    return np.array(re.findall(NUMBER, entry[1]), float).reshape(-1, width)
