add_library(pvmcp_ui STATIC
  BridgeModel.cxx Panel.cxx
  history/HistoryModel.cxx history/HistoryView.cxx history/StepActions.cxx history/StepDelegate.cxx
  history/StepDetails.cxx history/StepHeader.cxx history/StepList.cxx
  recipes/RecipeDialogs.cxx
  results/CasesDialog.cxx results/ResultsView.cxx
  review/Dialogs.h review/Exports.cxx review/RecordingsDialog.cxx review/RestoreDialog.cxx review/StepDialogs.cxx
  settings/SettingsView.cxx
  status/Banners.cxx status/Status.cxx
  widgets/Theme.cxx widgets/Widgets.cxx)
set_target_properties(pvmcp_ui PROPERTIES AUTOMOC ON UNITY_BUILD_BATCH_SIZE 16)
pvmcp_layer(pvmcp_ui ui)
target_link_libraries(pvmcp_ui PUBLIC pvmcp_bridge ${QT}::Widgets)
target_compile_definitions(pvmcp_ui PUBLIC QT_NO_KEYWORDS)
