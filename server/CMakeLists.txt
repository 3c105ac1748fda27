add_library(pvmcp_server STATIC
  Demo.cxx Doctor.cxx Install.cxx Launcher.cxx Link.cxx McpServer.cxx Records.cxx Replies.cxx Serve.cxx Tools.cxx)
target_link_libraries(pvmcp_server PUBLIC pvmcp_history pvmcp_wire)
target_compile_definitions(pvmcp_server PUBLIC
  PVMCP_LIBRARY_FOLDER="${PVMCP_LIBRARY_FOLDER}"
  PVMCP_PARAVIEW_BIN="${ParaView_PREFIX_PATH}/bin"
  PVMCP_PARAVIEW_VERSION="${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}")

add_executable(paraview-mcp main.cxx)
target_link_libraries(paraview-mcp PRIVATE pvmcp_server)
target_include_directories(paraview-mcp SYSTEM PRIVATE "${CLI11_INCLUDE_DIR}")
target_compile_options(paraview-mcp PRIVATE -O0) # Optimising CLI11 takes half a minute, to parse three words.
install(TARGETS paraview-mcp DESTINATION bin)
