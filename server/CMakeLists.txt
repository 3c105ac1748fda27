add_library(pvmcp_server STATIC
  Launcher.cxx cli/Call.cxx cli/Cases.cxx cli/Demo.cxx cli/Doctor.cxx cli/Install.cxx
  cli/QtSettings.cxx cli/Records.cxx cli/Launch.cxx cli/Setup.cxx
  mcp/ClientQuirks.cxx mcp/Library.cxx mcp/McpServer.cxx mcp/ParaViewLink.cxx
  mcp/Replies.cxx mcp/Tools.cxx)
set_target_properties(pvmcp_server PROPERTIES UNITY_BUILD_BATCH_SIZE 19)
pvmcp_embed(pvmcp_server ServerResources.h serverFiles "SKILL.md=${PROJECT_SOURCE_DIR}/skills/paraview/SKILL.md"
  demo/make_runs.py)
pvmcp_layer(pvmcp_server server)
target_link_libraries(pvmcp_server PUBLIC pvmcp_commands PRIVATE pugixml::pugixml)
target_compile_definitions(pvmcp_server PUBLIC
  PVMCP_LIBRARY_FOLDER="${PVMCP_LIBRARY_FOLDER}"
  PVMCP_PARAVIEW_VERSION="${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}")

add_executable(paraview-mcp cli/main.cxx)
target_link_libraries(paraview-mcp PRIVATE pvmcp_server)
target_include_directories(paraview-mcp SYSTEM PRIVATE "${CLI11_INCLUDE_DIR}")
if(MSVC)
  target_sources(paraview-mcp PRIVATE cli/utf8.manifest)
else()
  target_compile_options(paraview-mcp PRIVATE -O0) # Optimising CLI11 takes half a minute, to parse three words.
endif()
install(TARGETS paraview-mcp DESTINATION bin)
