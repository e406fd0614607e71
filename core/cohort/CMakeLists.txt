find_package(QuaZip-Qt6 REQUIRED)
find_package(HighFive REQUIRED)
find_package(ZLIB REQUIRED)
stainscope_library(cohort
  PUBLIC stainscope::align stainscope::nn stainscope::stats
  PRIVATE QuaZip::QuaZip HighFive::HighFive ZLIB::ZLIB)

file(GLOB sheets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/sheets/*.json)
qt_add_resources(stainscope_cohort sheets BASE ${PROJECT_SOURCE_DIR}/resources FILES ${sheets})
