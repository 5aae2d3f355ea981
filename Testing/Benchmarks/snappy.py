"""Polyhedral meshes of over a million cells, which OpenFOAM's snappyHexMesh makes in the ABC flow's cube.

Each takes some minutes, and is then kept in build/snappy. As a script, this makes them all.
"""

import itertools
import math
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "build" / "snappy"
SIDE = 2 * math.pi

DICTIONARY = """FoamFile {{ version 2.0; format ascii; class dictionary; object snappyHexMeshDict; }}
castellatedMesh true; snap true; addLayers {has_layers}; mergeTolerance 1e-6;
geometry {{ {spheres} }}
castellatedMeshControls {{
    maxLocalCells 9000000; maxGlobalCells 9000000; minRefinementCells 0; nCellsBetweenLevels 3;
    resolveFeatureAngle 60; locationInMesh (0.011 0.012 0.013); allowFreeStandingZoneFaces false; features ();
    refinementSurfaces {{ "ball.*" {{ level ({level} {level}); }} }}
    refinementRegions {{}}
}}
snapControls {{ nSmoothPatch 3; tolerance 2; nSolveIter 30; nRelaxIter 5; }}
addLayersControls {{
    layers {{ "ball.*" {{ nSurfaceLayers {layers}; }} }}
    relativeSizes true; expansionRatio 1.3; finalLayerThickness 0.4; minThickness 0.05; nGrow 0;
    featureAngle 120; nRelaxIter 3; nSmoothSurfaceNormals 1; nSmoothNormals 3; nSmoothThickness 10;
    maxFaceThicknessRatio 0.5; maxThicknessToMedialRatio 0.3; minMedialAxisAngle 90;
    nBufferCellsNoExtrude 0; nLayerIter 20;
}}
meshQualityControls {{
    maxNonOrtho 65; maxBoundarySkewness 20; maxInternalSkewness 4; maxConcave 80; minVol 1e-13;
    minTetQuality 1e-15; minArea -1; minTwist 0.02; minDeterminant 0.001; minFaceWeight 0.05;
    minVolRatio 0.01; minTriangleTwist -1; nSmoothScale 4; errorReduction 0.75;
}}
"""


@dataclass(frozen=True)
class Recipe:
    """A lattice of spheres, with the cells at their surfaces halved `level` times."""

    name: str
    spheres_a_side: int
    radius: float
    cells_a_side: int
    level: int
    layers: int

    @property
    def file(self) -> Path:
        return FOLDER / self.name / "case.foam"

    def dictionary(self) -> str:
        places = [SIDE * (i + 0.51) / self.spheres_a_side for i in range(self.spheres_a_side)]
        spheres = " ".join(
            f"ball{i} {{ type searchableSphere; centre ({x} {y} {z}); radius {self.radius}; }}"
            for i, (x, y, z) in enumerate(itertools.product(places, repeat=3))
        )
        return DICTIONARY.format(
            spheres=spheres, level=self.level, layers=self.layers, has_layers=str(self.layers > 0).lower()
        )

    def is_at_hand(self) -> bool:
        return self.file.exists() or shutil.which("snappyHexMesh") is not None

    def make(self) -> Path:
        if self.file.exists():
            return self.file
        case = self.file.parent
        system = Path(shutil.copytree(ROOT / "Examples/Tank/system", case / "system", dirs_exist_ok=True))
        for name, old, new in (
            ("blockMeshDict", "cells 40;", f"cells {self.cells_a_side}; scale {SIDE};"),
            ("blockMeshDict", "(1 1 2)", "(1 1 1)"),
            ("controlDict", "writePrecision", "writeFormat binary;\nwritePrecision"),
        ):
            (system / name).write_text((system / name).read_text().replace(old, new))
        (system / "snappyHexMeshDict").write_text(self.dictionary())
        environment = {"WM_PROJECT_DIR": "/usr/share/openfoam"} | dict(os.environ)
        with (case / "log").open("w") as log:
            for command in (["blockMesh"], ["snappyHexMesh", "-overwrite"]):
                subprocess.run(command, cwd=case, env=environment, check=True, stdout=log, stderr=log)
        self.file.touch()
        return self.file


RECIPES = (Recipe("sphere", 1, 1.5, 84, 2, 3), Recipe("bed", 3, 0.7, 90, 1, 0))

if __name__ == "__main__":
    for recipe in RECIPES:
        print(recipe.make())
