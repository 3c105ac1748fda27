add_library(pvmcp_lifecycle STATIC
  Guards.cxx Watchers.cxx
  WindowBridge.cxx WindowHost.cxx)
set_target_properties(pvmcp_lifecycle PROPERTIES AUTOMOC ON)
pvmcp_layer(pvmcp_lifecycle lifecycle)
target_link_libraries(pvmcp_lifecycle PUBLIC ${QT}::Core PRIVATE pvmcp_engine pvmcp_ui ParaView::pqComponents)

add_library(paraview_mcp_headless MODULE Headless.cxx)
target_link_libraries(paraview_mcp_headless PRIVATE pvmcp_bridge pvmcp_engine Python3::Python)
set_target_properties(paraview_mcp_headless PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/${PVMCP_LIBRARY_FOLDER}/headless")
if(WIN32)
  set_target_properties(paraview_mcp_headless PROPERTIES SUFFIX .pyd)
endif()
configure_file(serve.py "${CMAKE_BINARY_DIR}/${PVMCP_LIBRARY_FOLDER}/headless/serve.py" COPYONLY)
install(TARGETS paraview_mcp_headless DESTINATION ${PVMCP_LIBRARY_FOLDER}/headless)
install(FILES serve.py DESTINATION ${PVMCP_LIBRARY_FOLDER}/headless)
