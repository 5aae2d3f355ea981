# The tests of the package, in ParaView's Python. check-wheel runs them from a wheel, in other Pythons.
add_test(NAME package COMMAND "${GYRE_PVPYTHON}" -m unittest discover -v -s "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(package PROPERTIES TIMEOUT 600
  ENVIRONMENT "PYTHONPATH=${GYRE_PYTHON_PACKAGE}/..;PYTHONDONTWRITEBYTECODE=1;GYRE_ROOT=${PROJECT_SOURCE_DIR}")
