# For each NAME, a file here defines `CommandMaker makeNAME`. Agents see the tools in this order, and the
# first three are those of `--tools basic`.
set(commands
  ExecutePython
  InspectPipeline
  CaptureScreenshot
  OpenData
  ArrayStatistics
  Measure
  GetResults
  RunCases
  SearchDocs
  RunRecipe
  TryVariants
  ExportHistory
  CompareSteps
  RestoreSnapshot
  Undo
  Redo
  RevertStep
  ApplyStep
  RestoreFile
  Checkpoint
  ResetSession
  GetHistory
  ListBranches
  Annotate
  ListRecipes
  VerifySnapshot
  Note
  RecordSavedFile
  NameRecording
  DeleteHistory
  ImportBundle
  SaveRecipe
  VerifyRecipe
  DeleteRecipe
)

list(TRANSFORM commands REPLACE ".+" "extern CommandMaker make\\0" OUTPUT_VARIABLE declarations)
list(TRANSFORM commands REPLACE ".+" "commands::make\\0()" OUTPUT_VARIABLE calls)
list(JOIN calls ", " calls)
file(CONFIGURE OUTPUT generated/CommandList.h CONTENT [[
#pragma once
namespace pvmcp {
namespace commands { @declarations@; }
inline std::vector<Command> listCommands() { return {@calls@}; }
}
]])

# The fields of `measure` are the rows of the library's table.
set(table "${PROJECT_SOURCE_DIR}/python/paraview_post/quantities.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(READ "${table}" text)
string(REGEX MATCHALL "Quantity\\([ \n]*\"[a-z_]+" quantities "${text}")
list(TRANSFORM quantities REPLACE ".*\"" "")
list(JOIN quantities " " quantities)
file(CONFIGURE OUTPUT generated/Quantities.h CONTENT [[
#pragma once
namespace pvmcp { constexpr const char* kFieldsOfMeasurement = "@quantities@ messages"; }
]])

file(GLOB sources CONFIGURE_DEPENDS *.cxx)
add_library(pvmcp_commands STATIC ${sources})
set_target_properties(pvmcp_commands PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
pvmcp_layer(pvmcp_commands bridge/commands)
target_link_libraries(pvmcp_commands PUBLIC pvmcp_cases pvmcp_session)
target_include_directories(pvmcp_commands SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
