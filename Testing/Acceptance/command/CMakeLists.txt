# Tests of ./gyre and of the Python package behind its run and gui commands.

# gyre_add_tool_test(NAME SUITE [LABEL...]) runs one unittest module or class.
function(gyre_add_tool_test name suite)
  add_test(NAME Tools.${name} COMMAND "${GYRE_PVPYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/run_suite.py" ${suite})
  set_tests_properties(Tools.${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${GYRE_PYTHON_PACKAGE}/..;GYRE_PLUGIN=$<TARGET_FILE:Gyre>;GYRE_PVPYTHON=${GYRE_PVPYTHON};PYTHONDONTWRITEBYTECODE=1"
    LABELS "${ARGN}"
    SKIP_RETURN_CODE 77
    TIMEOUT 600)
endfunction()

gyre_add_tool_test(Script test_script)
gyre_add_tool_test(Velocity test_velocity)
gyre_add_tool_test(Run test_run)
gyre_add_tool_test(RunErrors test_run_errors)
gyre_add_tool_test(RunInputs test_run_inputs)
gyre_add_tool_test(RunLoads test_run_loads)
gyre_add_tool_test(RunMeasured test_run_measured)
gyre_add_tool_test(RunNightly test_run_nightly)
gyre_add_tool_test(Settings test_settings)
gyre_add_tool_test(Bench test_bench)
gyre_add_tool_test(RunSharedData test_run_shared full)
gyre_add_tool_test(Gui test_gui full)
gyre_add_tool_test(OpenFoamExample test_openfoam_example full)
gyre_add_tool_test(Install test_install.TestInstall)
gyre_add_tool_test(Packages test_install.TestPackages full)
gyre_add_tool_test(PyVista test_wheel.TestBuiltPackage wheel)
gyre_add_tool_test(CpuWheel test_wheel.TestCpuWheel full)
gyre_add_tool_test(LinuxWheel test_wheel.TestLinuxWheel full)
gyre_add_tool_test(WindowsWheel test_wheel.TestWindowsWheel full)
gyre_add_tool_test(GitUrl test_wheel.TestGitUrl full)
# They build from nothing, some for every generation of GPU.
set_tests_properties(Tools.Packages Tools.CpuWheel Tools.LinuxWheel Tools.WindowsWheel Tools.GitUrl
  PROPERTIES TIMEOUT 7200 RUN_SERIAL ON)
