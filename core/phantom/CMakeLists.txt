find_package(TIFF REQUIRED)
stainscope_library(phantom PUBLIC stainscope::io opencv_imgproc PRIVATE TIFF::TIFF)
