file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
list(FILTER sources EXCLUDE REGEX "/vtkGyre")
file(GLOB generated_headers "${GYRE_GENERATED}/Classes/*.h")

# Static, so that Gyre.so is the whole plugin.
vtk_module_add_module(Gyre::Filters FORCE_STATIC
  CLASSES Core/vtkGyreAlgorithm Core/vtkGyreDevices
  HEADERS ${generated_headers}
  SOURCES ${sources} "${GYRE_GENERATED}/Classes/Classes.cxx")

# VTK's wrappers include a class's header by its name alone.
foreach(folder IN ITEMS "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/Core" "${GYRE_GENERATED}/Classes"
    "${PROJECT_SOURCE_DIR}/CudaKernels")
  vtk_module_include(Gyre::Filters PUBLIC "$<BUILD_INTERFACE:${folder}>")
endforeach()
vtk_module_link(Gyre::Filters PRIVATE "$<BUILD_INTERFACE:gyre_runtime>")
