file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *Test.cxx)
list(REMOVE_ITEM sources GpuLossTest.cxx)
if(WIN32)
  # It reads Linux's files.
  list(REMOVE_ITEM sources MachineMemoryTest.cxx)
endif()
add_executable(gyre_kernel_tests)
gyre_add_sources(gyre_kernel_tests ${sources})
target_include_directories(gyre_kernel_tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gyre_kernel_tests PRIVATE gyre_runtime GTest::gmock GTest::gtest_main)
if(CMAKE_CROSSCOMPILING)
  # Wine takes seconds to start, and many minutes for whole analyses on 512 threads.
  add_test(NAME kernels COMMAND gyre_kernel_tests --gtest_filter=-Traffic.OfWholeAnalyses*)
else()
  gtest_discover_tests(gyre_kernel_tests TEST_PREFIX kernels. DISCOVERY_MODE PRE_TEST)
endif()

# The program that docs/c-interface.md shows, as a C compiler sees the header.
add_executable(gyre_c_example "${PROJECT_SOURCE_DIR}/Examples/vorticity.c")
target_include_directories(gyre_c_example PRIVATE "${PROJECT_SOURCE_DIR}/CudaKernels/Runtime/Interface")
target_compile_options(gyre_c_example PRIVATE -std=c99 -pedantic-errors -Wall -Wextra)
target_link_libraries(gyre_c_example PRIVATE gyre_runtime)
add_test(NAME c_interface COMMAND gyre_c_example)
set_tests_properties(c_interface PROPERTIES PASS_REGULAR_EXPRESSION "vorticity is .0.000, 0.000, 2.000.")

if(GYRE_WITH_CUDA)
  target_sources(gyre_kernel_tests PRIVATE GpuLossTest.cxx)
  target_link_libraries(gyre_kernel_tests PRIVATE CUDA::cudart_static)
endif()

if(GYRE_WITH_CUDA AND GYRE_PLUGIN)
  add_test(NAME kernels.linkage
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DREADELF=${CMAKE_READELF}"
      "-DKERNELS=$<TARGET_FILE:gyre_kernels>" "-DPLUGIN=$<TARGET_FILE:Gyre>"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckLinkage.cmake")

  add_test(NAME kernels.compute_sanitizer.CUDA
    COMMAND "${PROJECT_SOURCE_DIR}/Testing/with-gpu.sh"
      "${PROJECT_SOURCE_DIR}/Testing/compute-sanitizer.sh" "$<TARGET_FILE:gyre_kernel_tests>"
      "$<TARGET_FILE:Gyre>")
  set_tests_properties(kernels.compute_sanitizer.CUDA PROPERTIES LABELS "full;CUDA" SKIP_RETURN_CODE 77
    ENVIRONMENT_MODIFICATION "PATH=path_list_append:${CUDAToolkit_BIN_DIR}" TIMEOUT 1800)
endif()
