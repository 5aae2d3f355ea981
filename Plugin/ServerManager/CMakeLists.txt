vtk_module_add_module(Gyre::ServerManager
  FORCE_STATIC
  CLASSES
    vtkSMGyreMenuDefaults
    vtkSMGyreMeshDomain
    vtkSMGyreTraceDomain
    vtkSMGyreVelocityDomain
  SOURCES
    InputFacts.cxx
    UserAction.cxx)

vtk_module_link(Gyre::ServerManager PRIVATE "$<BUILD_INTERFACE:gyre_runtime>")
