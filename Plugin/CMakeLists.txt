list(TRANSFORM GYRE_PLUGINS REPLACE "^.+$" "${CMAKE_CURRENT_SOURCE_DIR}/\\0/paraview.plugin"
  OUTPUT_VARIABLE plugin_files)
paraview_plugin_scan(
  PLUGIN_FILES ${plugin_files}
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON
  HIDE_PLUGINS_FROM_CACHE ON)

# Plugins are loaded at run time only when this is on.
set(BUILD_SHARED_LIBS ON)
paraview_plugin_build(PLUGINS ${plugins} INSTALL_HEADERS OFF ADD_INSTALL_RPATHS OFF)
