# Generates what follows from ServerManagerXML/: the C++ code and the proxy XML into GYRE_GENERATED, and the
# Python code into GYRE_PYTHON_PACKAGE. That happens while configuring, because ParaView's wrappers read the
# headers without declaring it. A build configures again when a description, an icon's name or the generator has
# changed.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
set(GYRE_PYTHON_PACKAGE "${PROJECT_BINARY_DIR}/python/gyre")
set(GYRE_GENERATED "${PROJECT_BINARY_DIR}/Generated")
file(GLOB_RECURSE description_inputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/ServerManagerXML/*.toml"
  "${PROJECT_SOURCE_DIR}/Tools/descriptions/*.py" "${PROJECT_SOURCE_DIR}/Plugin/Gyre/Icons/*.svg")
set(describe "${PROJECT_SOURCE_DIR}/Tools/describe.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${describe}" ${description_inputs})
execute_process(COMMAND "${Python_EXECUTABLE}" -B "${describe}" build "${GYRE_GENERATED}" "${GYRE_PYTHON_PACKAGE}"
  "${PROJECT_VERSION}" COMMAND_ERROR_IS_FATAL ANY)
