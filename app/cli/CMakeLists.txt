find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(stainscope-cli ${sources})
target_link_libraries(stainscope-cli PRIVATE stainscope::viz CLI11::CLI11)
# With CLI11_COMPILE its code is compiled once, in cli11.cpp, and not for every command.
target_compile_definitions(stainscope-cli PRIVATE CLI11_COMPILE VERSION="${PROJECT_VERSION}")
stainscope_use_precompiled_header(stainscope-cli widgets)
