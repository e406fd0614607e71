stainscope_library(pipeline PUBLIC stainscope::cohort stainscope::hub stainscope::phantom)
set_source_files_properties(export/provenance.cpp PROPERTIES
  COMPILE_DEFINITIONS VERSION="${PROJECT_VERSION}")
