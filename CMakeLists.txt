cmake_minimum_required(VERSION 3.29)
project(stainscope VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Otherwise every object waits for the code generators of all the libraries below it.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)

find_package(Qt6 6.11 REQUIRED COMPONENTS Charts Concurrent Core Gui Network Svg Test Widgets)
find_package(OpenCV 4.13 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(packaging/cmake/torch.cmake)

include_directories(${PROJECT_SOURCE_DIR})
# Qt's `slots` keyword breaks Torch's headers.
add_compile_definitions(QT_NO_KEYWORDS)
if(NOT MSVC)
  # Targets can share a precompiled header only if all agree on -fPIC and -pthread.
  add_compile_options(-fPIC -pthread -Wall -Wextra -Wpedantic -Wshadow
                      -Wno-missing-designated-field-initializers)
endif()
if(LINUX)
  add_link_options(LINKER:--as-needed)
endif()

include(packaging/cmake/precompiled_headers.cmake)
include(packaging/cmake/library.cmake)

foreach(folder IN ITEMS base io stats slide phantom tissue align nn hub cohort pipeline)
  add_subdirectory(core/${folder})
endforeach()
add_subdirectory(viz)
add_subdirectory(ui)
add_subdirectory(app)

enable_testing()
add_subdirectory(tests)
