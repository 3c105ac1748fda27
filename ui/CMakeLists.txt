add_library(pvmcp_ui STATIC
  BridgeModel.cxx Panel.cxx StatusButton.cxx StatusView.cxx
  history/HistoryModel.cxx history/HistoryView.cxx history/StepActions.cxx history/StepDelegate.cxx
  history/StepDetails.cxx history/StepList.cxx
  recipes/RecipeDialogs.cxx review/StepDialogs.cxx settings/SettingsView.cxx widgets/Theme.cxx widgets/Widgets.cxx)
set_target_properties(pvmcp_ui PROPERTIES AUTOMOC ON)
target_link_libraries(pvmcp_ui PUBLIC pvmcp_bridge ${QT}::Widgets)
target_compile_definitions(pvmcp_ui PUBLIC QT_NO_KEYWORDS)
