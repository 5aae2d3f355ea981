# The two builds of a kernel must share no code, or the linker would let the GPU entry run the CPU body. And the
# plugin must need no NVIDIA or Qt library, or it would not load on a machine without them.

execute_process(COMMAND "${NM}" --print-file-name "${KERNELS}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)

function(forbid pattern why)
  if(symbols MATCHES "${pattern}")
    message(FATAL_ERROR "${why}: ${CMAKE_MATCH_0}")
  endif()
endfunction()

if(NOT symbols MATCHES "\\.cu\\.o:[^\n]*on_cuda[^\n]*ForEachKernel" OR NOT symbols MATCHES "\\.cxx\\.o:[^\n]*on_cpu")
  message(FATAL_ERROR "The library lacks one of the two backends")
endif()
forbid("\\.cu\\.o:[^\n]*(on_cpu|RunChunks)[^\n]*" "A CUDA object uses the CPU backend")
forbid("\\.cxx\\.o:[^\n]*ForEachKernel[^\n]*" "A C++ object launches a CUDA kernel")
forbid("\\.o:[^\n]* _ZNK?4gyre[0-9]+(ForEach|Buffer|Span|Tuple|MeshView)I?[^\n]*"
  "Device code lies outside its backend's namespace")

execute_process(COMMAND "${READELF}" --dynamic "${PLUGIN}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
forbid("NEEDED[^\n]*\\[lib(cuda|nv|cub|Qt)[^\n]*" "The plugin needs a library that a server may lack")
