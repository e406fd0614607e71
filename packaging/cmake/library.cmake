# Makes the current folder the static library stainscope::<name>.
# PCH is core (the default), widgets or torch.
function(stainscope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PCH" "PUBLIC;PRIVATE")
  if(NOT arg_PCH)
    set(arg_PCH core)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(stainscope_${name} STATIC ${sources})
  add_library(stainscope::${name} ALIAS stainscope_${name})
  target_link_libraries(stainscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_target_properties(stainscope_${name} PROPERTIES LINKER_LANGUAGE CXX PCH_KIND ${arg_PCH})
  stainscope_use_precompiled_header(stainscope_${name} ${arg_PCH})
endfunction()
