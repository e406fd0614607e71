find_package(TIFF REQUIRED)
find_package(libjpeg-turbo REQUIRED)
find_library(LCMS_LIBRARY lcms2 REQUIRED)
# OpenSlide's pkg-config file names packages that conda-forge does not install with it.
find_library(OPENSLIDE_LIBRARY openslide REQUIRED)
stainscope_library(slide
  PUBLIC stainscope::io Qt6::Gui opencv_imgproc
  PRIVATE ${LCMS_LIBRARY} ${OPENSLIDE_LIBRARY} TIFF::TIFF libjpeg-turbo::turbojpeg)
set_target_properties(stainscope_slide PROPERTIES AUTOMOC ON)
