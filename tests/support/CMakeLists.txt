stainscope_library(test_support PUBLIC stainscope::phantom stainscope::slide Qt6::Network Qt6::Test)
target_compile_definitions(stainscope_test_support PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(stainscope_test_support PRIVATE QuaZip::QuaZip)
