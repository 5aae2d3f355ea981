# Finds ParaView, and decides GYRE_WITH_GUI and GYRE_PLUGINS.

if(GYRE_GUI)
  # The GUI's libraries depend on all the others, so it needs the development files of everything they use.
  find_package(ParaView REQUIRED)
else()
  find_package(ParaView REQUIRED COMPONENTS RemotingCore RemotingServerManager)
endif()

set(GYRE_WITH_GUI OFF)
set(GYRE_PLUGINS Gyre)
if(GYRE_GUI AND PARAVIEW_USE_QT)
  set(GYRE_WITH_GUI ON)
  list(APPEND GYRE_PLUGINS GyreUI)
  if(NOT PARAVIEW_QT_MAJOR_VERSION)
    set(PARAVIEW_QT_MAJOR_VERSION 5)
  endif()
  find_package(Qt${PARAVIEW_QT_MAJOR_VERSION} REQUIRED COMPONENTS Core Widgets)
endif()
message(STATUS "Gyre: ${GYRE_PLUGINS} for ParaView ${ParaView_VERSION}")
