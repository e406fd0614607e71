stainscope_library(nn PCH torch PUBLIC stainscope::base nlohmann_json::nlohmann_json)
