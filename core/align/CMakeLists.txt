stainscope_library(align PUBLIC stainscope::tissue)
