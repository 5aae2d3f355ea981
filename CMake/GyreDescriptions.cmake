# Generates what follows from ServerManagerXML/: the C++ code and the proxy XML into GYRE_GENERATED, and the
# Python code into GYRE_PYTHON_PACKAGE. That happens while configuring, because ParaView's wrappers read the
# headers without declaring it. A build configures again when a description, an icon's name or the generator has
# changed.

function(gyre_check_python result candidate)
  execute_process(COMMAND "${candidate}" -c "import tomllib" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# pip's own Python may be too old. FindPython would stop at the first that does not run, such as a shim of pyenv.
set(python_of_pip "${Python_EXECUTABLE}")
cmake_path(GET python_of_pip PARENT_PATH python_of_pip)
find_program(GYRE_PYTHON NAMES python3 python3.14 python3.13 python3.12 python3.11 HINTS "${python_of_pip}"
  VALIDATOR gyre_check_python NO_CACHE)
if(NOT GYRE_PYTHON)
  message(FATAL_ERROR "Building Gyre needs Python 3.11 or newer on the PATH.")
endif()
set(GYRE_PYTHON_PACKAGE "${PROJECT_BINARY_DIR}/python/gyre")
set(GYRE_GENERATED "${PROJECT_BINARY_DIR}/Generated")
file(GLOB_RECURSE description_inputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/ServerManagerXML/*.toml"
  "${PROJECT_SOURCE_DIR}/Tools/descriptions/*.py" "${PROJECT_SOURCE_DIR}/Plugin/Gyre/Icons/*.svg")
set(describe "${PROJECT_SOURCE_DIR}/Tools/describe.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${describe}" ${description_inputs})
execute_process(COMMAND "${GYRE_PYTHON}" -B "${describe}" build "${GYRE_GENERATED}" "${GYRE_PYTHON_PACKAGE}"
  "${PROJECT_VERSION}" COMMAND_ERROR_IS_FATAL ANY)
