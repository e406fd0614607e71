stainscope_library(pipeline PUBLIC stainscope::cohort stainscope::hub stainscope::phantom)
