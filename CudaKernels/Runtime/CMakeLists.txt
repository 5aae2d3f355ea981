file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
add_library(gyre_runtime STATIC ${sources} "${GYRE_GENERATED}/Catalogue.cxx")
# libgyre compiles the interface again, to export it, and so must be able to leave this copy out.
list(REMOVE_ITEM sources Interface/Interface.cxx)
gyre_group_sources(gyre_runtime ${sources})
set_target_properties(gyre_runtime PROPERTIES CXX_VISIBILITY_PRESET hidden)

# The header is copied, since its folder may hold other versions of anything, or another system's.
find_path(GYRE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
configure_file("${GYRE_XXHASH_INCLUDE_DIR}/xxhash.h" "${GYRE_GENERATED}/xxhash.h" COPYONLY)
find_package(ZLIB REQUIRED)
target_include_directories(gyre_runtime PUBLIC "${GYRE_GENERATED}")
target_link_libraries(gyre_runtime PUBLIC gyre_kernels PRIVATE ZLIB::ZLIB)

# libgyre, which exports the C interface and nothing else.
add_library(libgyre MODULE Interface/Interface.cxx)
target_link_libraries(libgyre PRIVATE gyre_runtime)
target_compile_definitions(libgyre PRIVATE GYRE_EXPORTS)
set_target_properties(libgyre PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${GYRE_PYTHON_PACKAGE}")
if(NOT WIN32)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Interface/exports.map")
  target_link_options(libgyre PRIVATE "LINKER:--version-script=${exports}")
endif()
