find_package(TIFF REQUIRED)
# OpenSlide's pkg-config file names packages that conda-forge does not install with it.
find_library(OPENSLIDE_LIBRARY openslide REQUIRED)
stainscope_library(slide
  PUBLIC stainscope::io Qt6::Gui opencv_imgproc
  PRIVATE ${OPENSLIDE_LIBRARY} TIFF::TIFF)
set_target_properties(stainscope_slide PROPERTIES AUTOMOC ON)
