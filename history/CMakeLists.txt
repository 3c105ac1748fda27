add_library(pvmcp_history STATIC
  Changes.cxx Content.cxx Database.cxx FileStamp.cxx History.cxx PythonText.cxx Recipes.cxx Retention.cxx
  Schema.cxx State.cxx StateNames.cxx StateStore.cxx Step.cxx
  files/FileRestorer.cxx files/FileVersion.cxx files/FileVersions.cxx files/Pieces.cxx
  export/Export.cxx export/Pvsm.cxx export/Report.cxx export/Script.cxx export/Transition.cxx)
target_link_libraries(pvmcp_history PUBLIC pvmcp_common PRIVATE PkgConfig::Storage pugixml::pugixml)
pvmcp_embed(pvmcp_history ExportResources.h exportFile export/replay.py export/report.html)
