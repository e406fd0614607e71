find_package(Arrow REQUIRED)
stainscope_library(io
  PUBLIC stainscope::base Qt6::Core nlohmann_json::nlohmann_json
  PRIVATE Arrow::arrow_shared)
