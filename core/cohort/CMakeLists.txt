find_package(QuaZip-Qt6 REQUIRED)
find_package(HighFive REQUIRED)
find_package(ZLIB REQUIRED)
stainscope_library(cohort
  PUBLIC stainscope::align stainscope::nn stainscope::stats
  PRIVATE QuaZip::QuaZip HighFive::HighFive ZLIB::ZLIB)
