"""Times hypre's BoomerAMG with conjugate gradients on the matrix that Gyre makes for a cube of equal cells.

    mpirun -n RANKS python3 hypre_solve.py CELLS TOLERANCE

On an image, and on GyreTestFlow's tetrahedra without jitter, that is the seven-point Laplacian. The first
rank prints, as JSON, the milliseconds of set-up and solve, the iterations and the error: for hypre's default
settings, and for the fastest.
"""

import ctypes
import ctypes.util
import json
import sys
import time
from ctypes import byref, c_double, c_int, c_void_p
from typing import Any

import numpy as np

from bubble import bubble, bubble_laplacian

PARCSR = 5555
# hypre's defaults, and what its manual suggests for 3D.
SETTINGS: tuple[dict[str, Any], ...] = (
    {},
    {"StrongThreshold": c_double(0.5)},
    {"AggNumLevels": 1},
    {"AggNumLevels": 1, "StrongThreshold": c_double(0.5)},
)


def pointer(array: Any) -> Any:
    return array.ctypes.data_as(c_void_p)


class Slab:
    """This rank's rows of the system, in hypre."""

    def __init__(self, cells: int) -> None:
        self.mpi = ctypes.CDLL(ctypes.util.find_library("mpi"), ctypes.RTLD_GLOBAL)
        self.hypre = ctypes.CDLL(ctypes.util.find_library("HYPRE"))
        self.mpi.MPI_Init(None, None)
        self.hypre.HYPRE_Init()
        self.world = c_void_p(ctypes.addressof(c_int.in_dll(self.mpi, "ompi_mpi_comm_world")))
        rank, ranks = c_int(), c_int()
        self.mpi.MPI_Comm_rank(self.world, byref(rank))
        self.mpi.MPI_Comm_size(self.world, byref(ranks))
        self.rank, side = rank.value, cells - 1
        first, end = (side**3 * r // ranks.value for r in (self.rank, self.rank + 1))
        self.rows = np.arange(first, end, dtype=np.int32)
        places = np.unravel_index(self.rows, (side,) * 3)
        x = [(place + 1) / cells for place in places]
        self.exact = bubble(*x)
        self.matrix = self._matrix(places, side)
        self.load = self.vector(-bubble_laplacian(*x) / cells**2)[1]

    def _matrix(self, places: Any, side: int) -> c_void_p:
        steps = [(axis, sign) for axis in range(3) for sign in (-1, 1)]
        columns = np.column_stack(
            [self.rows, *(self.rows + sign * side ** (2 - axis) for axis, sign in steps)]
        )
        inside = [(places[axis] + sign) % (side + 1) < side for axis, sign in steps]
        kept = np.column_stack([self.rows >= 0, *inside])
        values = np.broadcast_to([6.0, *[-1.0] * 6], kept.shape)[kept]
        counts, columns = kept.sum(axis=1, dtype=np.int32), columns[kept].astype(np.int32)
        matrix, assembled, ends = c_void_p(), c_void_p(), (int(self.rows[0]), int(self.rows[-1]))
        self.hypre.HYPRE_IJMatrixCreate(self.world, *ends, *ends, byref(matrix))
        self.hypre.HYPRE_IJMatrixSetObjectType(matrix, PARCSR)
        self.hypre.HYPRE_IJMatrixInitialize(matrix)
        self.hypre.HYPRE_IJMatrixSetValues(
            matrix, len(self.rows), *map(pointer, (counts, self.rows, columns, values))
        )
        self.hypre.HYPRE_IJMatrixAssemble(matrix)
        self.hypre.HYPRE_IJMatrixGetObject(matrix, byref(assembled))
        return assembled

    def vector(self, values: Any) -> tuple[c_void_p, c_void_p]:
        vector, assembled = c_void_p(), c_void_p()
        self.hypre.HYPRE_IJVectorCreate(self.world, int(self.rows[0]), int(self.rows[-1]), byref(vector))
        self.hypre.HYPRE_IJVectorSetObjectType(vector, PARCSR)
        self.hypre.HYPRE_IJVectorInitialize(vector)
        self.hypre.HYPRE_IJVectorSetValues(vector, len(self.rows), pointer(self.rows), pointer(values))
        self.hypre.HYPRE_IJVectorAssemble(vector)
        self.hypre.HYPRE_IJVectorGetObject(vector, byref(assembled))
        return vector, assembled

    def solve(self, tolerance: float, settings: dict[str, Any]) -> tuple[float, int, float]:
        hypre, solver, cycle, iterations = self.hypre, c_void_p(), c_void_p(), c_int()
        solution = np.zeros(len(self.rows))
        vector, unknowns = self.vector(solution)
        hypre.HYPRE_ParCSRPCGCreate(self.world, byref(solver))
        hypre.HYPRE_PCGSetTol(solver, c_double(tolerance))
        hypre.HYPRE_PCGSetTwoNorm(solver, 1)
        hypre.HYPRE_BoomerAMGCreate(byref(cycle))
        for name, value in {"Tol": c_double(0), "MaxIter": 1, **settings}.items():
            getattr(hypre, f"HYPRE_BoomerAMGSet{name}")(cycle, value)
        hypre.HYPRE_PCGSetPrecond(solver, hypre.HYPRE_BoomerAMGSolve, hypre.HYPRE_BoomerAMGSetup, cycle)
        self.mpi.MPI_Barrier(self.world)
        start = time.perf_counter()
        hypre.HYPRE_ParCSRPCGSetup(solver, self.matrix, self.load, unknowns)
        hypre.HYPRE_ParCSRPCGSolve(solver, self.matrix, self.load, unknowns)
        elapsed = 1e3 * (time.perf_counter() - start)
        hypre.HYPRE_PCGGetNumIterations(solver, byref(iterations))
        hypre.HYPRE_IJVectorGetValues(vector, len(self.rows), pointer(self.rows), pointer(solution))
        hypre.HYPRE_BoomerAMGDestroy(cycle)
        hypre.HYPRE_ParCSRPCGDestroy(solver)
        return elapsed, iterations.value, float(np.abs(solution - self.exact).max())


def main() -> None:
    slab = Slab(int(sys.argv[1]))
    runs = [slab.solve(float(sys.argv[2]), settings) for settings in SETTINGS for _ in range(2)]
    if slab.rank == 0:
        print(json.dumps({"default": min(runs[:2]), "fastest": min(runs)}))
    slab.mpi.MPI_Finalize()


if __name__ == "__main__":
    main()
