# What clients need as well.
add_library(pvmcp_wire STATIC wire/Instances.cxx wire/Params.cxx wire/Protocol.cxx wire/Registration.cxx
  wire/WireClient.cxx)
target_link_libraries(pvmcp_wire PUBLIC pvmcp_common)
target_include_directories(pvmcp_wire SYSTEM PUBLIC "${ASIO_INCLUDE_DIR}")

add_library(pvmcp_bridge STATIC
  Activity.cxx BridgeController.cxx Briefing.cxx CommandQueue.cxx HistoryCommands.cxx Knowledge.cxx OpenData.cxx RequestHandler.cxx
  Restorer.cxx RetryGuard.cxx Session.cxx Settings.cxx SocketBridge.cxx StepTransaction.cxx Table.cxx Timeline.cxx)
target_link_libraries(pvmcp_bridge PUBLIC pvmcp_history pvmcp_wire)
