add_subdirectory(support)

# Builds one source file as a program on the library that its folder is named after.
function(stainscope_check_program target source library)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE stainscope::${library} stainscope::test_support)
  get_target_property(kind stainscope::${library} PCH_KIND)
  if(NOT kind)
    set(kind core)
  endif()
  stainscope_use_precompiled_header(${target} ${kind})
endfunction()

# tests/core/slide/tile_cache_test.cpp becomes build/tests/slide_tile_cache_test.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS tests)
  string(REGEX MATCH "^(core/)?([a-z]+)/" _ ${source})
  set(library ${CMAKE_MATCH_2})
  cmake_path(GET source STEM stem)
  set(test ${library}_${stem})
  if(library STREQUAL app)
    stainscope_check_program(${test} ${source} pipeline)
    add_dependencies(${test} stainscope-cli)
  else()
    stainscope_check_program(${test} ${source} ${library})
  endif()
  set_target_properties(${test} PROPERTIES
    AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${test} COMMAND ${test})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
  if(stem MATCHES "real_data")
    set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP .*STAINSCOPE_TEST_DATA")
  endif()
endforeach()

# tests/bench/slide/read_tiles.cpp becomes build/bench/read_tiles, and likewise for studies.
foreach(group IN ITEMS bench studies)
  file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${group}/*/*.cpp)
  foreach(source IN LISTS programs)
    string(REGEX MATCH "^${group}/([a-z]+)/" _ ${source})
    cmake_path(GET source STEM stem)
    stainscope_check_program(${group}_${stem} ${source} ${CMAKE_MATCH_1})
    set_target_properties(${group}_${stem} PROPERTIES
      OUTPUT_NAME ${stem} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${group})
  endforeach()
endforeach()

target_link_libraries(studies_approximation PRIVATE stainscope::pipeline)

stainscope_check_program(run_benchmarks bench/run_benchmarks.cpp io)
set_target_properties(run_benchmarks PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
