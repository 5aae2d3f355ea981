# Static, so that Gyre.so is the whole plugin.
vtk_module_add_module(Gyre::Filters
  FORCE_STATIC
  CLASSES
    vtkGyreAlgorithm
    vtkGyreGradient
    vtkGyreInterfaceReconstruction
    vtkGyreLineFilter
    vtkGyreMeshFilter
    vtkGyreParticlePaths
    vtkGyreStreamTracer
    vtkGyreTestFlow
    vtkGyreVolumeFractions
    vtkGyreVortexCores
  SOURCES
    ArrayColumns.cxx
    Blocks.cxx
    CarriedArrays.cxx
    CellTypes.cxx
    ControllerCommunicator.cxx
    DeviceChoice.cxx
    FieldSelection.cxx
    FractionArrays.cxx
    LineOutput.cxx
    MeshCache.cxx
    MeshIdentity.cxx
    MeshMarshaller.cxx
    NodeShare.cxx
    ResultArrays.cxx
    Seeds.cxx
    ShapeInputs.cxx)

vtk_module_link(Gyre::Filters PRIVATE "$<BUILD_INTERFACE:gyre_kernels>")
