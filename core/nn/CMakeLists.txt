cmake_minimum_required(VERSION 3.22...3.29)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  find_package(dnnl 3.13 CONFIG REQUIRED)
  stainscope_library(nn PCH torch
    PUBLIC stainscope::base nlohmann_json::nlohmann_json PRIVATE DNNL::dnnl)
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
# Folders named onednn need that library, which only makes the CPU faster.
list(FILTER sources EXCLUDE REGEX "/onednn/[^/]*$")
add_executable(standalone ${root}/tests/studies/nn/standalone.cpp ${sources})
target_compile_definitions(standalone PRIVATE STAINSCOPE_WITHOUT_ONEDNN)
target_include_directories(standalone PRIVATE ${root})
target_link_libraries(standalone PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX torch)
target_precompile_headers(standalone PRIVATE <torch/torch.h>)
