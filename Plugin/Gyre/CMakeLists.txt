set(xml_dir "${PROJECT_SOURCE_DIR}/ServerManagerXML")
# Python gets no attribute for an information property whose visibility is "never". So those are "advanced",
# and a condition that cannot hold keeps them out of the panel, where they would lag one update behind.
set(GYRE_HIDDEN
  [[<Hints><PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Device" value="-1"/></Hints>]])

set(xml_files)
foreach(proxy IN ITEMS GyreAdvection GyreBoundaries GyreBurgers GyreCompressibleFlow GyreDevices GyreFrontTracking
    GyreGradient GyreHelmholtzDecomposition GyreHimeno GyreIncompressibleFlow GyreInterfaceReconstruction
    GyreParticlePaths GyrePhaseSeparation GyrePoisson GyrePressureFromVelocity GyreStreamTracer
    GyreStreamTracerWithCustomSource GyreSurfaceCurvature GyreTestFlow GyreVlasovPoisson GyreVolumeFractions
    GyreVortexCores)
  set(GYRE_LEAST_TIME_STEPS 0)
  if(proxy STREQUAL "GyreParticlePaths")
    set(GYRE_LEAST_TIME_STEPS 2)
  endif()
  # Shared/Name.xml replaces @GYRE_NAME_PROPERTIES@.
  foreach(part IN ITEMS Device Flow Frame Mesh Playback Result Solver Steps Streamlines)
    string(TOUPPER "GYRE_${part}_PROPERTIES" properties)
    file(READ "${xml_dir}/Shared/${part}.xml" text)
    string(CONFIGURE "${text}" ${properties} @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${xml_dir}/Shared/${part}.xml")
  endforeach()
  configure_file("${xml_dir}/${proxy}.xml" "${proxy}.xml" @ONLY)
  list(APPEND xml_files "${CMAKE_CURRENT_BINARY_DIR}/${proxy}.xml")
endforeach()
# ParaView's rule for the help pages depends on this variable, and never sets it.
set(_paraview_client_doc_xmls_list ${xml_files})

set(icon_sources)
if(GYRE_WITH_GUI)
  qt_add_resources(icon_data Icons/Gyre.qrc OPTIONS --no-compress)
  set_source_files_properties(${icon_data} PROPERTIES COMPILE_DEFINITIONS
    "qRegisterResourceData=GyreRegisterIcons;qUnregisterResourceData=GyreUnregisterIcons")
  set(icon_sources IconLoader.cxx ${icon_data})
endif()

paraview_add_plugin(Gyre
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES Gyre::Filters Gyre::ServerManager
  MODULE_FILES "${PROJECT_SOURCE_DIR}/Filters/vtk.module" "${PROJECT_SOURCE_DIR}/Plugin/ServerManager/vtk.module"
  SERVER_MANAGER_XML ${xml_files}
  XML_DOCUMENTATION ${GYRE_WITH_GUI}
  DOCUMENTATION_DEPENDENCIES ${xml_files}
  SOURCES ${icon_sources})
target_link_libraries(Gyre PRIVATE ${CMAKE_DL_LIBS})
