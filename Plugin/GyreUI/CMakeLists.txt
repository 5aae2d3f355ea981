paraview_plugin_add_dock_window(CLASS_NAME pqGyreDock DOCK_AREA Right
  INTERFACES dock_interfaces SOURCES dock_sources)
paraview_plugin_add_property_widget(KIND WIDGET TYPE gyre_shapes CLASS_NAME pqGyreShapesEditor
  INTERFACES editor_interfaces SOURCES editor_sources)
paraview_plugin_add_auto_start(CLASS_NAME pqGyreResidualChart
  INTERFACES chart_interfaces SOURCES chart_sources)
paraview_plugin_add_auto_start(CLASS_NAME pqGyreForceChart
  INTERFACES force_interfaces SOURCES force_sources)
paraview_plugin_add_auto_start(CLASS_NAME pqGyreFirstView
  INTERFACES view_interfaces SOURCES view_sources)

# It has no Qt in it, so it is tested by itself.
add_library(gyre_shape_document STATIC ShapeDocument.cxx)
target_include_directories(gyre_shape_document PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gyre_shape_document PUBLIC gyre_shape_text)

paraview_add_plugin(GyreUI
  VERSION "${PROJECT_VERSION}"
  UI_INTERFACES ${chart_interfaces} ${dock_interfaces} ${editor_interfaces} ${force_interfaces} ${view_interfaces}
  SOURCES ${chart_sources} ${dock_sources} ${editor_sources} ${force_sources} ${view_sources}
    "${PROJECT_SOURCE_DIR}/Plugin/ServerManager/UserAction.cxx"
    Looks.cxx
    pqGyreDeviceList.cxx
    pqGyreDock.cxx
    pqGyreFirstView.cxx
    pqGyreForceChart.cxx
    pqGyreResidualChart.cxx
    pqGyreShapeForm.cxx
    pqGyreShapesEditor.cxx
    pqGyreTimingBar.cxx)
target_link_libraries(GyreUI PRIVATE gyre_shape_document Qt${PARAVIEW_QT_MAJOR_VERSION}::Widgets)
target_include_directories(GyreUI PRIVATE "${PROJECT_SOURCE_DIR}/Plugin/ServerManager")
