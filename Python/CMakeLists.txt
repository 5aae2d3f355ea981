# The package is complete only in GYRE_PYTHON_PACKAGE, where copies of these sources join the generated modules
# and libgyre.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/gyre" gyre/*)
list(FILTER sources EXCLUDE REGEX __pycache__)
set(generated catalogue.py functions.py methods.py)

file(GLOB_RECURSE stale RELATIVE "${GYRE_PYTHON_PACKAGE}" "${GYRE_PYTHON_PACKAGE}/*.py")
list(REMOVE_ITEM stale ${sources} ${generated})
foreach(file IN LISTS stale)
  file(REMOVE "${GYRE_PYTHON_PACKAGE}/${file}")
endforeach()
foreach(source IN LISTS sources)
  add_custom_command(OUTPUT "${GYRE_PYTHON_PACKAGE}/${source}" DEPENDS "gyre/${source}" COMMENT ""
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/gyre/${source}" "${GYRE_PYTHON_PACKAGE}/${source}")
endforeach()
list(TRANSFORM sources PREPEND "${GYRE_PYTHON_PACKAGE}/")
add_custom_target(gyre_package ALL DEPENDS ${sources} libgyre)

# scikit-build-core defines SKBUILD, and packs the prefix into the wheel.
set(destination lib/gyre-python/gyre)
if(SKBUILD)
  set(destination gyre)
endif()
install(DIRECTORY gyre/ DESTINATION ${destination} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${GYRE_PYTHON_PACKAGE}/plugin/xml" DESTINATION ${destination}/plugin)
list(TRANSFORM generated PREPEND "${GYRE_PYTHON_PACKAGE}/")
install(FILES ${generated} DESTINATION ${destination})
install(TARGETS libgyre LIBRARY DESTINATION ${destination})
install(FILES "${PROJECT_SOURCE_DIR}/CudaKernels/Runtime/Interface/gyre.h" DESTINATION ${destination}/include)
