stainscope_library(viz PCH widgets
  PUBLIC stainscope::pipeline Qt6::Widgets
  PRIVATE Qt6::Charts Qt6::Svg)
set_target_properties(stainscope_viz PROPERTIES AUTOMOC ON)
