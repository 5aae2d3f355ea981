# Generates the proxy XML, the classes' properties and the list of icons from ServerManagerXML/, into
# GYRE_GENERATED. That happens while configuring, because ParaView's wrappers read the headers without
# declaring it. A build configures again when a description, an icon's name or the generator has changed.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)

set(GYRE_GENERATED "${PROJECT_BINARY_DIR}/Generated")
file(GLOB_RECURSE description_inputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/ServerManagerXML/*.toml"
  "${PROJECT_SOURCE_DIR}/Tools/descriptions/*.py" "${PROJECT_SOURCE_DIR}/Plugin/Gyre/Icons/*.svg")
set(describe "${PROJECT_SOURCE_DIR}/Tools/describe.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${describe}" ${description_inputs})
execute_process(COMMAND "${Python_EXECUTABLE}" -B "${describe}" build "${GYRE_GENERATED}"
  COMMAND_ERROR_IS_FATAL ANY)
