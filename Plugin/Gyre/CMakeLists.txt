file(GLOB xml_files "${GYRE_GENERATED}/Proxies/*.xml")
# ParaView's rule for the help pages depends on this variable, and never sets it.
set(_paraview_client_doc_xmls_list ${xml_files})

set(icon_sources)
if(GYRE_WITH_GUI)
  qt_add_resources(icon_data "${GYRE_GENERATED}/Icons.qrc" OPTIONS --no-compress)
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
if(TARGET Gyre_doc)
  add_custom_command(TARGET Gyre_doc POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/paraview_help" -P "${CMAKE_CURRENT_SOURCE_DIR}/StripLabels.cmake")
endif()
target_link_libraries(Gyre PRIVATE ${CMAKE_DL_LIBS})
