add_library(pvmcp_ui STATIC
  Backend.cxx Dialogs.cxx HistoryModel.cxx HistoryView.cxx Look.cxx Panel.cxx RecipeDialogs.cxx SettingsView.cxx
  StatusButton.cxx StatusView.cxx StepActions.cxx StepDelegate.cxx StepDetails.cxx StepList.cxx Widgets.cxx)
set_target_properties(pvmcp_ui PROPERTIES AUTOMOC ON)
target_link_libraries(pvmcp_ui PUBLIC pvmcp_bridge ${QT}::Widgets)
target_compile_definitions(pvmcp_ui PUBLIC QT_NO_KEYWORDS)
