add_library(gyre_kernels STATIC
  Exec/Communicator.cxx
  Exec/Cpu/Memory.cxx
  Exec/Cpu/Primitives.cxx
  Exec/HostMemory.cxx
  Exec/HostThreads.cxx
  Exec/MemoryLedger.cxx
  Exec/Run.cxx
  Interfaces/CellCutter.cxx
  Interfaces/MaterialScan.cxx
  Interfaces/Pieces.cxx
  Streamlines/Particles.cxx
  Streamlines/Parts.cxx
  Streamlines/Twist.cxx
  TestFlow/TestFlowSize.cxx
  VolumeFractions/Holes.cxx
  VolumeFractions/PackedScene.cxx
  VolumeFractions/ShapeWords.cxx
  VolumeFractions/Shapes.cxx
  VolumeFractions/Shells.cxx
  VolumeFractions/TreeBuilder.cxx
  VolumeFractions/Weld.cxx)

gyre_add_device_sources(gyre_kernels
  Exec/Fetcher.cxx
  FrontTracking/Chords.cxx
  FrontTracking/Crossings.cxx
  FrontTracking/Editor.cxx
  FrontTracking/FrontData.cxx
  FrontTracking/FrontMesh.cxx
  FrontTracking/FrontTracking.cxx
  FrontTracking/Grooves.cxx
  FrontTracking/MeshFlow.cxx
  FrontTracking/Motion.cxx
  FrontTracking/Rebuild.cxx
  FrontTracking/Remesh.cxx
  FrontTracking/Topology.cxx
  Gradient/CellData.cxx
  Gradient/CellFiniteVolume.cxx
  Gradient/CellGreenGauss.cxx
  Gradient/CellLeastSquares.cxx
  Gradient/CellValues.cxx
  Gradient/Gradient.cxx
  Gradient/PointData.cxx
  Gradient/SplitPolyhedra.cxx
  Interfaces/Cuts.cxx
  Interfaces/Interfaces.cxx
  Mesh/Adjacency.cxx
  Mesh/CellFrames.cxx
  Mesh/CellMeasures.cxx
  Mesh/CellStore.cxx
  Mesh/CellTree.cxx
  Mesh/Copies.cxx
  Mesh/DeviceField.cxx
  Mesh/DeviceMesh.cxx
  Mesh/PointVolumes.cxx
  Mesh/Polyhedra.cxx
  Mesh/Seams.cxx
  Mesh/Sheet.cxx
  Mesh/Sites.cxx
  Mesh/Skin.cxx
  Mesh/SkinMatch.cxx
  Mesh/Terrain.cxx
  Streamlines/Carry.cxx
  Streamlines/DeviceFlow.cxx
  Streamlines/Legs.cxx
  Streamlines/Recorder.cxx
  Streamlines/Routing.cxx
  Streamlines/Streamlines.cxx
  Streamlines/Walls.cxx
  Surface/Curvature.cxx
  Surface/Orient.cxx
  Surface/Soup.cxx
  Surface/TriangleMesh.cxx
  SurfaceCurvature/SurfaceCurvature.cxx
  TestFlow/TestFlow.cxx
  VolumeFractions/Classify.cxx
  VolumeFractions/Exact.cxx
  VolumeFractions/Sampling.cxx
  VolumeFractions/VolumeFractions.cxx
  VortexCores/Beads.cxx
  VortexCores/CoreArrays.cxx
  VortexCores/Crossings.cxx
  VortexCores/Joins.cxx
  VortexCores/Lines.cxx
  VortexCores/NodeFlow.cxx
  VortexCores/VortexCores.cxx)

target_include_directories(gyre_kernels PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gyre_kernels PUBLIC gyre_options PRIVATE OpenMP::OpenMP_CXX)
set_target_properties(gyre_kernels PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

if(GYRE_WITH_CUDA)
  target_sources(gyre_kernels PRIVATE Exec/Cuda/Context.cxx Exec/Cuda/Memory.cxx Exec/Cuda/Primitives.cu)
  target_compile_definitions(gyre_kernels PUBLIC GYRE_WITH_CUDA)
  target_link_libraries(gyre_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(gyre_kernels PRIVATE Exec/NoGpu.cxx)
endif()
