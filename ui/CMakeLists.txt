stainscope_library(ui PCH widgets PUBLIC stainscope::viz PRIVATE Qt6::Concurrent)
set_target_properties(stainscope_ui PROPERTIES AUTOMOC ON)
