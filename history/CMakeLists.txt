add_library(pvmcp_history STATIC
  Blame.cxx Compression.cxx Database.cxx Finding.cxx History.cxx HistoryEntry.cxx OutsideEffects.cxx Overview.cxx
  Recipes.cxx Retention.cxx
  Schema.cxx SnapshotStore.cxx Step.cxx StepSearch.cxx
  files/CleanedCopies.cxx files/FileRestorer.cxx files/FileVersions.cxx files/LocalFiles.cxx
  files/Patterns.cxx files/Pieces.cxx
  results/Answer.cxx results/Basis.cxx results/NamedResult.cxx results/ResultList.cxx results/Sketch.cxx

  export/Bundle.cxx export/Export.cxx export/Replay.cxx export/Report.cxx export/ReportSteps.cxx
  export/SceneScript.cxx export/Script.cxx export/ResultMarkup.cxx)
set_target_properties(pvmcp_history PROPERTIES UNITY_BUILD_BATCH_SIZE 17)
pvmcp_layer(pvmcp_history history)
target_link_libraries(pvmcp_history PUBLIC pvmcp_scene PRIVATE PkgConfig::Markdown PkgConfig::Storage pugixml::pugixml)
pvmcp_embed(pvmcp_history ExportResources.h exportFiles
  export/report.html export/scene_check.py export/scene_facts.py export/scene_script.py)
target_compile_definitions(pvmcp_history PRIVATE PVMCP_LIBRARY_FOLDER="${PVMCP_LIBRARY_FOLDER}")
