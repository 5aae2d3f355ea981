# The installed tree, which may be moved, and its packages.

foreach(plugin IN LISTS GYRE_PLUGINS)
  install(TARGETS ${plugin} LIBRARY DESTINATION "lib/gyre/${plugin}")
  # Every ParaView program loads what it finds in the folder "plugins" beside itself.
  set(link "${PROJECT_BINARY_DIR}/links/${plugin}.so")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
  file(CREATE_LINK "../../lib/gyre/${plugin}/${plugin}.so" "${link}" SYMBOLIC)
  install(FILES "${link}" DESTINATION bin/plugins)
endforeach()
install(PROGRAMS Python/gyre-command.sh TYPE BIN RENAME gyre)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/gyre)
install(DIRECTORY docs Examples DESTINATION share/doc/gyre USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

# A plugin works only with the minor version of ParaView that it was built for.
set(series "${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}")
math(EXPR next_minor "${ParaView_VERSION_MINOR} + 1")
set(flavour cpu)
if(GYRE_WITH_CUDA)
  set(flavour "cuda${CUDAToolkit_VERSION_MAJOR}")
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME gyre)
set(CPACK_PACKAGE_FILE_NAME "gyre-${PROJECT_VERSION}-paraview${series}-${flavour}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The Gyre project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "ParaView plugin for post-processing CFD results on the GPU or CPU")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Gradients, vortex cores, streamlines, front tracking, volume fractions and a\nmultigrid Poisson solver.")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "paraview (>= ${series}), paraview (<< ${ParaView_VERSION_MAJOR}.${next_minor}), libgomp1, zlib1g")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", python3-paraview, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "xvfb, libgl1-mesa-dri")
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
include(CPack)
