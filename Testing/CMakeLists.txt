if(CMAKE_CROSSCOMPILING)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

if(GYRE_VTK_ONLY)
  add_subdirectory(Unit/Filters)
  return()
endif()
add_subdirectory(Unit/Kernels)
if(NOT GYRE_PLUGIN)
  return()
endif()
add_subdirectory(Unit/Filters)

get_target_property(paraview_bin ParaView::ProcessXML LOCATION)
cmake_path(GET paraview_bin PARENT_PATH paraview_bin)
find_program(GYRE_PVPYTHON pvpython HINTS "${paraview_bin}" REQUIRED)
find_program(GYRE_PVBATCH pvbatch HINTS "${paraview_bin}" REQUIRED)
if(PARAVIEW_USE_MPI)
  find_program(GYRE_MPIEXEC NAMES mpirun mpiexec HINTS "${paraview_bin}")
endif()

# What a ParaView program needs in its environment to load this build's plugin.
set(GYRE_TEST_ENVIRONMENT)
if(GYRE_SANITIZE)
  # ParaView is not instrumented, so the runtime must be loaded ahead of it; and it frees little at exit.
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libasan.so
    OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(GYRE_TEST_ENVIRONMENT
    "LD_PRELOAD=${asan}:libstdc++.so.6" "ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1")
endif()

add_test(NAME layout COMMAND "${GYRE_PVPYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/Unit/test_layout.py")
add_test(NAME toolkit COMMAND "${GYRE_PVPYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/Unit/test_toolkit.py")
if(GYRE_WITH_GUI)
  add_subdirectory(Unit/UI)
endif()
# Catalyst links libraries whose own dependencies are found only for the GUI.
if(GYRE_MPIEXEC AND TARGET ParaView::PythonCatalyst AND GYRE_GUI AND NOT GYRE_SANITIZE)
  add_subdirectory("${PROJECT_SOURCE_DIR}/Examples/InSitu" InSitu)
endif()
add_subdirectory(Acceptance)
if(NOT GYRE_SANITIZE)
  add_subdirectory(Acceptance/command)
  add_subdirectory(Python)
endif()
