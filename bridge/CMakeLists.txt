# What clients need as well.
add_library(pvmcp_wire STATIC
  wire/ClientRegistration.cxx wire/ConfigurationText.cxx wire/Instances.cxx wire/Parameters.cxx wire/Protocol.cxx
  wire/WireClient.cxx)
pvmcp_layer(pvmcp_wire bridge/wire)
target_link_libraries(pvmcp_wire PUBLIC pvmcp_common)
target_include_directories(pvmcp_wire SYSTEM PUBLIC "${ASIO_INCLUDE_DIR}" PRIVATE "${TOMLPP_INCLUDE_DIR}")

add_library(pvmcp_session STATIC
  session/Activity.cxx session/CommandQueue.cxx session/Figures.cxx session/Losses.cxx
  session/Notices.cxx session/Proposal.cxx session/QueryLog.cxx session/Restorer.cxx
  session/ResultKeeper.cxx session/Reverter.cxx session/Settings.cxx session/StepRunner.cxx
  session/Timeline.cxx
  guidance/Briefing.cxx guidance/DocumentationSearch.cxx guidance/FindingReporter.cxx
)
set_target_properties(pvmcp_session PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
pvmcp_embed(pvmcp_session SessionResources.h sessionFiles "examples.md=${PROJECT_SOURCE_DIR}/docs/examples.md"
  guidance/synonyms.txt)
pvmcp_layer(pvmcp_session bridge/session bridge/guidance)
target_link_libraries(pvmcp_session PUBLIC pvmcp_history pvmcp_wire)

add_subdirectory(commands)

add_library(pvmcp_bridge STATIC BridgeController.cxx socket/RetryGuard.cxx socket/SocketServer.cxx)
pvmcp_layer(pvmcp_bridge bridge)
target_link_libraries(pvmcp_bridge PUBLIC pvmcp_commands)
