stainscope_library(ui PCH widgets PUBLIC stainscope::viz PRIVATE Qt6::Concurrent)
set_target_properties(stainscope_ui PROPERTIES AUTOMOC ON)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/resources/*.svg ${PROJECT_SOURCE_DIR}/resources/*.qss)
qt_add_resources(stainscope_ui resources BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
