# Header-only and free of Qt, so that core/nn can be built by itself.
add_library(stainscope_base INTERFACE)
add_library(stainscope::base ALIAS stainscope_base)
