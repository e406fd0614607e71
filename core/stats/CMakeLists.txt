stainscope_library(stats PUBLIC stainscope::base)
