# The target `torch`. LibTorch's own package file, in its CUDA build, insists on a CUDA compiler,
# which nothing here needs and a user with only a driver lacks.
find_path(TORCH_API_HEADERS torch/torch.h PATH_SUFFIXES torch/csrc/api/include REQUIRED)
find_library(TORCH_LIBRARY torch REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)

add_library(torch INTERFACE IMPORTED)
cmake_path(SET torch_headers NORMALIZE ${TORCH_API_HEADERS}/../../../..)
target_include_directories(torch INTERFACE ${torch_headers} ${TORCH_API_HEADERS})
# What the libraries were built with, on which their headers depend.
target_compile_definitions(torch INTERFACE
  PROTOBUF_USE_DLLS USE_C10D_GLOO USE_DISTRIBUTED USE_RPC USE_TENSORPIPE)
target_link_libraries(torch INTERFACE ${TORCH_LIBRARY} ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
if(LINUX)
  # No symbol is taken from libtorch, but loading it brings in the CUDA back end, if there is one.
  target_link_options(torch INTERFACE
    "LINKER:--push-state,--no-as-needed,${TORCH_LIBRARY},--pop-state")
endif()
