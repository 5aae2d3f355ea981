file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
set(all_sources ${sources})
set(classes ${sources})
list(FILTER sources EXCLUDE REGEX "/vtkGyre")
list(FILTER classes INCLUDE REGEX "/vtkGyre")
list(TRANSFORM classes REPLACE "\\.cxx$" "")

# Static, so that Gyre.so is the whole plugin.
vtk_module_add_module(Gyre::Filters FORCE_STATIC CLASSES ${classes} SOURCES ${sources})
get_target_property(target Gyre::Filters ALIASED_TARGET)
gyre_group_sources(${target} ${all_sources})

# VTK's wrappers include a class's header by its name alone.
list(TRANSFORM classes REPLACE "^(.*)/.*$" "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/\\1>"
  OUTPUT_VARIABLE families)
list(REMOVE_DUPLICATES families)
vtk_module_include(Gyre::Filters PUBLIC ${families} "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
  "$<BUILD_INTERFACE:${GYRE_GENERATED}>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/CudaKernels>")
vtk_module_link(Gyre::Filters PRIVATE "$<BUILD_INTERFACE:gyre_kernels>" ${CMAKE_DL_LIBS})
