# VTK's own package file looks for over thirty packages, Python among them, that these do not use.
find_path(VTK_HEADERS vtkVersion.h PATH_SUFFIXES vtk-9.6 REQUIRED)
foreach(module IN ITEMS CommonCore CommonDataModel CommonExecutionModel CommonMath FiltersCore
                        FiltersSources GUISupportQt RenderingCore RenderingOpenGL2 sys)
  find_library(VTK_${module} vtk${module}-9.6 REQUIRED)
  list(APPEND vtk_libraries ${VTK_${module}})
endforeach()
find_package(Qt6 REQUIRED COMPONENTS OpenGLWidgets)

stainscope_library(viz PCH widgets
  PUBLIC stainscope::pipeline Qt6::Widgets
  PRIVATE Qt6::Charts Qt6::OpenGLWidgets Qt6::Svg ${vtk_libraries})
target_include_directories(stainscope_viz SYSTEM PRIVATE ${VTK_HEADERS})
set_target_properties(stainscope_viz PROPERTIES AUTOMOC ON)
