set(CMAKE_UNITY_BUILD OFF) # The header that ParaView 5.13 generates has no include guard.
set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
paraview_plugin_scan(
  PLUGIN_FILES "${CMAKE_CURRENT_SOURCE_DIR}/ParaViewMCP/paraview.plugin"
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON
  HIDE_PLUGINS_FROM_CACHE ON)
paraview_plugin_build(
  PLUGINS ${plugins}
  LIBRARY_DESTINATION lib
  RUNTIME_DESTINATION lib
  LIBRARY_SUBDIRECTORY paraview-mcp
  INSTALL_HEADERS OFF)
