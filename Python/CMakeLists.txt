# The package is complete only in GYRE_PYTHON_PACKAGE, where links to these sources join the generated modules
# and libgyre.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/gyre" gyre/*)
list(FILTER sources EXCLUDE REGEX __pycache__)

file(GLOB_RECURSE linked "${GYRE_PYTHON_PACKAGE}/*")
foreach(file IN LISTS linked)
  if(IS_SYMLINK "${file}" AND NOT EXISTS "${file}")
    file(REMOVE "${file}")
  endif()
endforeach()
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY "${GYRE_PYTHON_PACKAGE}/${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/gyre/${source}" "${GYRE_PYTHON_PACKAGE}/${source}"
    SYMBOLIC COPY_ON_ERROR)
endforeach()

# scikit-build-core defines SKBUILD, and packs the prefix into the wheel.
set(destination lib/gyre-python/gyre)
if(SKBUILD)
  set(destination gyre)
endif()
install(DIRECTORY gyre/ DESTINATION ${destination} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${GYRE_PYTHON_PACKAGE}/plugin/xml" DESTINATION ${destination}/plugin)
foreach(generated IN ITEMS catalogue functions methods)
  install(FILES "${GYRE_PYTHON_PACKAGE}/${generated}.py" DESTINATION ${destination})
endforeach()
install(TARGETS libgyre LIBRARY DESTINATION ${destination})
install(FILES "${PROJECT_SOURCE_DIR}/CudaKernels/Runtime/Interface/gyre.h" DESTINATION ${destination}/include)
