# Three precompiled headers serve the whole tree: pch_core, pch_widgets and pch_torch.
function(stainscope_precompiled_header name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINKS")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${arg_LINKS})
  target_precompile_headers(${name} PRIVATE
    <algorithm> <chrono> <filesystem> <format> <functional> <map> <memory> <mutex> <numeric>
    <optional> <random> <ranges> <set> <span> <stop_token> <string> <thread> <unordered_map>
    <vector> <nlohmann/json.hpp> ${arg_HEADERS})
endfunction()

stainscope_precompiled_header(pch_core
  HEADERS <QtCore> <QImage> <opencv2/core.hpp> <opencv2/imgproc.hpp>
  LINKS Qt6::Gui opencv_imgproc)
stainscope_precompiled_header(pch_widgets HEADERS <QtWidgets> LINKS Qt6::Widgets)
stainscope_precompiled_header(pch_torch HEADERS <torch/torch.h> LINKS torch OpenMP::OpenMP_CXX)

function(stainscope_use_precompiled_header target kind)
  target_precompile_headers(${target} REUSE_FROM pch_${kind})
  get_target_property(libraries pch_${kind} LINK_LIBRARIES)
  target_link_libraries(${target} PRIVATE ${libraries})
endfunction()
