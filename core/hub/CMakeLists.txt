stainscope_library(hub PUBLIC stainscope::io PRIVATE Qt6::Network)
