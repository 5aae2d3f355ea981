file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *Test.cxx)
list(REMOVE_ITEM sources GpuLossTest.cxx)
add_executable(gyre_kernel_tests)
gyre_add_sources(gyre_kernel_tests ${sources})
target_include_directories(gyre_kernel_tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gyre_kernel_tests PRIVATE gyre_runtime GTest::gmock GTest::gtest_main)
gtest_discover_tests(gyre_kernel_tests TEST_PREFIX kernels. DISCOVERY_MODE PRE_TEST)

if(GYRE_WITH_CUDA)
  target_sources(gyre_kernel_tests PRIVATE GpuLossTest.cxx)
  target_link_libraries(gyre_kernel_tests PRIVATE CUDA::cudart_static)

  add_test(NAME kernels.linkage
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DREADELF=${CMAKE_READELF}"
      "-DKERNELS=$<TARGET_FILE:gyre_kernels>" "-DPLUGIN=$<TARGET_FILE:Gyre>"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckLinkage.cmake")

  add_test(NAME kernels.compute_sanitizer.CUDA
    COMMAND "${PROJECT_SOURCE_DIR}/Testing/compute-sanitizer.sh" "$<TARGET_FILE:gyre_kernel_tests>"
      "$<TARGET_FILE:Gyre>")
  set_tests_properties(kernels.compute_sanitizer.CUDA PROPERTIES LABELS "full;CUDA" SKIP_RETURN_CODE 77
    ENVIRONMENT_MODIFICATION "PATH=path_list_append:${CUDAToolkit_BIN_DIR}" TIMEOUT 1800)
endif()
