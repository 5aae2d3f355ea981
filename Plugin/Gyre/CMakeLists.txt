set(xml_dir "${PROJECT_SOURCE_DIR}/ServerManagerXML")
# Python gets no attribute for an information property whose visibility is "never". So those are "advanced",
# and a condition that cannot hold keeps them out of the panel, where they would lag one update behind.
set(GYRE_HIDDEN
  [[<Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Device" value="-1"/></Hints>]])
# Shared/Name.xml replaces @GYRE_NAME_PROPERTIES@.
foreach(part IN ITEMS Device Flow Mesh Solver Steps Streamlines)
  string(TOUPPER "GYRE_${part}_PROPERTIES" properties)
  file(READ "${xml_dir}/Shared/${part}.xml" text)
  string(CONFIGURE "${text}" ${properties} @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${xml_dir}/Shared/${part}.xml")
endforeach()

set(xml_files)
foreach(proxy IN ITEMS GyreFrontTracking GyreGradient GyreHelmholtzDecomposition GyreHimeno
    GyreInterfaceReconstruction GyreParticlePaths GyrePoisson GyrePressureFromVelocity GyreStreamTracer
    GyreStreamTracerWithCustomSource GyreSurfaceCurvature GyreTestFlow GyreVolumeFractions GyreVortexCores)
  configure_file("${xml_dir}/${proxy}.xml" "${proxy}.xml" @ONLY)
  list(APPEND xml_files "${CMAKE_CURRENT_BINARY_DIR}/${proxy}.xml")
endforeach()

paraview_add_plugin(Gyre
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES Gyre::Filters
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
  SERVER_MANAGER_XML ${xml_files})
