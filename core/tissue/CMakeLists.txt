stainscope_library(tissue PUBLIC stainscope::slide)
