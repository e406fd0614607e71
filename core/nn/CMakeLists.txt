cmake_minimum_required(VERSION 3.22...3.29)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  find_package(hwy 1.4 CONFIG REQUIRED)
  stainscope_library(nn PCH torch
    PUBLIC stainscope::base nlohmann_json::nlohmann_json PRIVATE $<LINK_ONLY:hwy::hwy>)
  # Highway compiles each of these several times, and they need no Torch.
  set_source_files_properties(
    encoders/int16/image_kernels.cpp encoders/int16/product.cpp encoders/int16/rounding.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # Tuning for no processor in particular, Clang splits each VNNI instruction in two.
    set_source_files_properties(encoders/int16/product.cpp PROPERTIES COMPILE_OPTIONS -mtune=znver4)
  endif()
  return()
endif()

# By itself, for a GPU server that has LibTorch (a pip PyTorch will do) and little else.
project(stainscope_nn LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Torch REQUIRED)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# The folder int16 needs Highway, which only makes the CPU faster.
list(FILTER sources EXCLUDE REGEX "/int16/[^/]*$")
add_executable(standalone ${root}/tests/studies/nn/standalone.cpp ${sources})
target_compile_definitions(standalone PRIVATE STAINSCOPE_WITHOUT_HIGHWAY)
target_include_directories(standalone PRIVATE ${root})
target_link_libraries(standalone PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX torch)
target_precompile_headers(standalone PRIVATE <torch/torch.h>)
