find_package(libjpeg-turbo REQUIRED)
stainscope_library(phantom PUBLIC stainscope::io opencv_imgproc PRIVATE libjpeg-turbo::turbojpeg)
