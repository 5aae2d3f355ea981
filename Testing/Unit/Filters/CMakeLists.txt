add_executable(gyre_filter_tests MarshallingTest.cxx StorageTest.cxx)
target_link_libraries(gyre_filter_tests PRIVATE Gyre::Filters gyre_runtime GTest::gtest_main)
gtest_discover_tests(gyre_filter_tests TEST_PREFIX filters. DISCOVERY_MODE PRE_TEST)
