add_executable(stainscope main.cpp)
target_link_libraries(stainscope PRIVATE stainscope::ui)
stainscope_use_precompiled_header(stainscope widgets)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS STAINSCOPE_VERSION="${PROJECT_VERSION}")
