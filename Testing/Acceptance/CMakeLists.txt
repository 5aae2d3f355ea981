# Registers each Python test module once a device and front end. run.py exits with 77 where it could test nothing.

set(GYRE_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "Real data for the tests")

set(timeout 300)
if(GYRE_SANITIZE)
  # Instrumented kernels take about ten times as long.
  set(timeout 1800)
endif()

# The modules that the Python plugin does not run, since they measure the process or need GyreUI;
set(only_in_cpp "^(support|gui|examples)|test_(abort|cost|cuda|front_ends|host_memory|leaks)")
# and those that it runs outside ./gyre test --full too.
set(quick_in_python
  "^contract.test_(arrays|concurrency|datasets|descriptions|devices|integers|menu|progress|states)$"
  "^boundaries.test_case_files$" "^gradient.test_accuracy$" "^streamlines.test_paths$" "^solvers.test_playback$"
  "^extraction.test_(resample|stock)$" "^loads.test_(sections|time)$"
  "^ranks.test_(gradient|streamlines).np3$" "^remote.test_quick$")
list(JOIN quick_in_python "|" quick_in_python)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/digests")

function(gyre_set_test_properties test device processors)
  set_tests_properties("${test}" PROPERTIES
    ENVIRONMENT "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMP_WAIT_POLICY=passive;${GYRE_TEST_ENVIRONMENT}"
    LABELS "Python;${device}"
    PROCESSORS "${processors}"
    SKIP_RETURN_CODE 77
    TIMEOUT ${timeout})
endfunction()

# Adds the test <name>.<device>, which runs a module through the launcher given after the named arguments. The test
# <name>.PythonPlugin.<device> runs it through the other front end, and must get the same bits.
function(gyre_add_python_test name module device processors)
  set(test "${name}.${device}")
  set(twin "${name}.PythonPlugin.${device}")
  if(device STREQUAL "CUDA")
    set(guard "${PROJECT_SOURCE_DIR}/Testing/with-gpu.sh")
  endif()
  set(run ${guard} ${ARGN} "${CMAKE_CURRENT_SOURCE_DIR}/run.py" --device "${device}" --data "${GYRE_TEST_DATA}" "${module}")
  if(name MATCHES "${only_in_cpp}|np[124]$" OR (GYRE_SANITIZE AND NOT name MATCHES "${quick_in_python}"))
    add_test(NAME "${test}" COMMAND ${run} --plugin "$<TARGET_FILE:Gyre>" ${build_options})
  else()
    add_test(NAME "${test}" COMMAND ${run} --plugin "$<TARGET_FILE:Gyre>" ${build_options} --digests "digests/${test}")
    add_test(NAME "${twin}" COMMAND ${run} --plugin "${GYRE_PYTHON_PACKAGE}/plugin/GyrePlugin.py" ${build_options}
      --same-as "digests/${test}")
    gyre_set_test_properties("${twin}" ${device} ${processors})
    # With AVX-512, the last bit of numpy's sine depends on where a strided array lies, and so would the inputs.
    set_tests_properties("${test}" "${twin}" PROPERTIES ENVIRONMENT_MODIFICATION NPY_DISABLE_CPU_FEATURES=set:AVX512_SKX)
    set_tests_properties("${test}" PROPERTIES FIXTURES_SETUP "${test}")
    set_tests_properties("${twin}" PROPERTIES FIXTURES_REQUIRED "${test}")
    if(NOT name MATCHES "${quick_in_python}")
      set_property(TEST "${twin}" APPEND PROPERTY LABELS full)
    endif()
  endif()
  gyre_set_test_properties("${test}" ${device} ${processors})
endfunction()

if(GYRE_WITH_CUDA)
  set(build_options --client-plugin "${PROJECT_BINARY_DIR}/../cpu/lib/Gyre/Gyre.so")
else()
  set(build_options --cpu-only-build)
endif()

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
list(FILTER files EXCLUDE REGEX "^command/")
list(TRANSFORM files REPLACE "^(.*)/(.*)\\.py$" "\\1.\\2" OUTPUT_VARIABLE modules)
set(mpirun "${GYRE_MPIEXEC}" --oversubscribe --bind-to none -n)

foreach(device IN ITEMS CPU CUDA)
  foreach(module IN LISTS modules)
    if(module STREQUAL "contract.test_cuda" AND device STREQUAL "CPU")
      continue()
    elseif(module MATCHES "^(support|examples|gui)" AND device STREQUAL "CUDA")
      continue()
    elseif(module MATCHES "^(remote|gui)|test_abort|test_in_situ")
      # Ranks wait by spinning, and abort is timed, so these get the machine to themselves.
      gyre_add_python_test("${module}" "${module}" ${device} 4 "${GYRE_PVPYTHON}" --dr)
    elseif(NOT module MATCHES "^ranks")
      gyre_add_python_test("${module}" "${module}" ${device} 1 "${GYRE_PVPYTHON}" --dr)
    elseif(GYRE_MPIEXEC)
      foreach(count IN ITEMS 1 2 3 4)
        gyre_add_python_test("${module}.np${count}" "${module}" ${device} ${count}
          ${mpirun} ${count} "${GYRE_PVBATCH}" --dr --symmetric)
      endforeach()
      set_property(TEST ${module}.np2.${device} APPEND PROPERTY LABELS full)
      if(NOT module MATCHES "test_(gradient|streamlines)$")
        set_property(TEST ${module}.np1.${device} ${module}.np4.${device} APPEND PROPERTY LABELS full)
      endif()
    endif()
  endforeach()
  # It updates each filter some twenty times on a large mesh.
  math(EXPR long_timeout "2 * ${timeout}")
  set_tests_properties(contract.test_host_memory.${device} PROPERTIES TIMEOUT ${long_timeout})
  if(NOT GYRE_SANITIZE)
    set_property(TEST contract.test_host_memory.${device} APPEND PROPERTY LABELS full)
  endif()
  foreach(module IN ITEMS reliability.test_abort reliability.test_leaks remote.test_launchers)
    set_property(TEST ${module}.${device} APPEND PROPERTY LABELS full)
    set_tests_properties(${module}.${device} PROPERTIES TIMEOUT 1200)
  endforeach()
  if(NOT GYRE_SANITIZE)
    set_tests_properties(remote.test_launchers.PythonPlugin.${device} PROPERTIES TIMEOUT 1200)
  endif()
  if(GYRE_MPIEXEC)
    gyre_add_python_test(ranks.driven.np4 ranks.driven ${device} 4 ${mpirun} 4 "${GYRE_PVBATCH}" --dr)
  endif()
endforeach()
set_tests_properties(gui.test_paraview.CPU PROPERTIES LABELS "Python;CPU;full" TIMEOUT 2400)
