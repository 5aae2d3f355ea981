#!/usr/bin/env bash
# Runs the kernels, alone and inside ParaView, under NVIDIA's memory checkers.
# Usage: compute-sanitizer.sh KERNEL_TESTS PLUGIN [ARGUMENTS OF Acceptance/run.py...]
set -euo pipefail

kernel_tests=$1
plugin=$2
shift 2
# Enough to reach every kind of cell, wall and error. The checkers are too slow for the whole suite.
(($# > 0)) || set -- contract.test_cells.TestLowerDimensions contract.test_bad_input.TestErrors \
  reliability.test_corruption solvers.test_playback.TestPlayback.test_a_sliver_past_a_frame_changes_next_to_nothing \
  contract.test_cells.TestSolids.test_{jittered,one_cell_thick,hexahedra_collapsed_onto_an_axis} \
  boundaries.test_geometry boundaries.test_meridional boundaries.test_moving \
  contract.test_partitions.TestWalls contract.test_arrays.TestGhostsAndBlanking \
  meshes.test_mortars.TestLinearFields.test_poisson meshes.test_overlaps.TestOverset.test_a_linear_field \
  meshes.test_high_order.TestOtherFilters.test_lines_have_the_polynomial \
  unsteady.test_ftle.TestSamples unsteady.test_tracks.TestEvents cores.test_ridges.TestRings \
  precision.test_single loads.test_walls.TestBaffles loads.test_sections \
  cores.test_centres cores.test_output cores.test_vortices.TestSeveral \
  streamlines.test_boundaries.TestWalls streamlines.test_output.TestMemory streamlines.test_paths \
  materials.test_output.TestArrays materials.test_surfaces.TestComponents.test_overlapping_ones_unite \
  materials.test_sampling.TestSampling.test_the_seed_shifts_the_pattern materials.test_reconstruction.TestInputs \
  poisson.test_cut_meshes poisson.test_conditions.TestFloatingRegions poisson.test_pressure.TestUnsteady \
  poisson.test_conditions.TestMasks poisson.test_convergence.TestReuse poisson.test_himeno.TestHimeno.test_defaults \
  fronts.test_curvature.TestBadMeshes fronts.test_curvature.TestCells fronts.test_flows.TestBoundaries \
  fronts.test_normal_motion.TestTopology.test_{a_growing_torus_closes_its_hole,a_sphere_within_a_sphere_is_a_cavity}

for tool in memcheck initcheck racecheck; do
  compute-sanitizer --tool "$tool" --error-exitcode 1 "$kernel_tests" --gtest_filter='*CUDA*' --gtest_brief=1
done
for tool in memcheck initcheck racecheck; do
  compute-sanitizer --tool "$tool" --error-exitcode 1 \
    pvpython "$(dirname "$0")/Acceptance/run.py" --plugin "$plugin" --device CUDA "$@"
done
