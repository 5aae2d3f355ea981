# Decides GYRE_WITH_CUDA, and sets the compilers' options.

execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  OUTPUT_VARIABLE capabilities ERROR_QUIET)
string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" architectures "${capabilities}")
string(REGEX REPLACE "[.\n]" "" architectures "${architectures}")
list(REMOVE_DUPLICATES architectures)

set(GYRE_WITH_CUDA OFF)
if(GYRE_QUICK AND GYRE_CUDA STREQUAL "AUTO" AND NOT architectures)
  message(STATUS "Gyre: this machine has no GPU")
elseif(GYRE_CUDA)
  find_program(GYRE_NVCC nvcc HINTS "$ENV{CUDA_PATH}/bin" PATHS /usr/local/cuda/bin)
  if(GYRE_NVCC AND NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER "${GYRE_NVCC}" CACHE FILEPATH "CUDA compiler" FORCE)
  endif()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(GYRE_WITH_CUDA ON)
  elseif(NOT GYRE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "GYRE_CUDA is ON, but nvcc was not found. Put it on PATH, or set CMAKE_CUDA_COMPILER.")
  endif()
endif()

if(GYRE_WITH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # This machine's GPUs, or Hopper where it has none.
    if(NOT architectures)
      set(architectures 90)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures to compile for")
  endif()
  set(CMAKE_CUDA_STANDARD 17)
  # With no other CUDA library linked, the plugin loads where there is no NVIDIA software.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  message(STATUS "Gyre: CPU and CUDA (architectures ${CMAKE_CUDA_ARCHITECTURES})")
else()
  message(STATUS "Gyre: CPU only")
endif()

add_library(gyre_options INTERFACE)
target_compile_options(gyre_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-psabi;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr;-Xfatbin=-compress-all>")

if(GYRE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
