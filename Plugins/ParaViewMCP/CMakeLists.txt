paraview_plugin_add_auto_start(CLASS_NAME pqMCPStarter INTERFACES interfaces SOURCES sources)
paraview_add_plugin(ParaViewMCP
  REQUIRED_ON_CLIENT
  VERSION "${PROJECT_VERSION}"
  UI_INTERFACES ${interfaces}
  SOURCES pqMCPStarter.h ${sources})
target_link_libraries(ParaViewMCP PRIVATE pvmcp_lifecycle)
