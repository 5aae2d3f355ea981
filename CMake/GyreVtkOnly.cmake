# Builds the filters against a VTK that is newer than any ParaView's, so that its cell storage can be tested.

find_package(VTK REQUIRED COMPONENTS CommonExecutionModel FiltersCore FiltersHyperTree FiltersSources IOGeometry
  ParallelCore)
vtk_module_scan(
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
  REQUEST_MODULES Gyre::Filters
  PROVIDES_MODULES modules
  HIDE_MODULES_FROM_CACHE ON)
vtk_module_build(MODULES ${modules} INSTALL_HEADERS OFF ENABLE_WRAPPING OFF)
