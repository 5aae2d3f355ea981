file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
list(FILTER sources EXCLUDE REGEX "^(Runtime/|Core/Exec/(Cuda/|NoGpu|System/)|Toolkit/Shapes/Text/)")
file(GLOB system_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  "Core/Exec/System/${CMAKE_SYSTEM_NAME}/*.cxx")
if(NOT system_sources)
  message(FATAL_ERROR "Gyre runs on Linux and Windows. Core/Exec/System/ has no folder for ${CMAKE_SYSTEM_NAME}.")
endif()
list(APPEND sources ${system_sources})

# The parser of shape text is a library of its own, since GyreUI needs nothing else from here.
add_library(gyre_shape_text STATIC Toolkit/Shapes/Text/ShapeTokens.cxx Toolkit/Shapes/Text/Shapes.cxx)
target_include_directories(gyre_shape_text PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gyre_shape_text PUBLIC gyre_options)
set_target_properties(gyre_shape_text PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(gyre_kernels STATIC)
gyre_add_sources(gyre_kernels ${sources})
gyre_group_sources(gyre_kernels ${sources})
target_include_directories(gyre_kernels PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gyre_kernels PUBLIC gyre_options gyre_shape_text PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
set_target_properties(gyre_kernels PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

if(GYRE_WITH_CUDA)
  target_sources(gyre_kernels PRIVATE
    Core/Exec/Cuda/Context.cxx Core/Exec/Cuda/LaunchGraph.cxx Core/Exec/Cuda/Memory.cxx Core/Exec/Cuda/Primitives.cu
    Core/Exec/Cuda/Transfers.cxx)
  target_compile_definitions(gyre_kernels PUBLIC GYRE_WITH_CUDA)
  target_link_libraries(gyre_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(gyre_kernels PRIVATE Core/Exec/NoGpu.cxx)
  set_source_files_properties(Core/Exec/NoGpu.cxx PROPERTIES
    COMPILE_DEFINITIONS "GYRE_WHY_NO_CUDA=\"${GYRE_WHY_NO_CUDA}\"")
endif()

add_subdirectory(Runtime)
