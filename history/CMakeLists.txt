add_library(pvmcp_history STATIC
  Compression.cxx Database.cxx History.cxx Recipes.cxx Retention.cxx Schema.cxx SnapshotStore.cxx Step.cxx
  files/FileRestorer.cxx files/FileVersion.cxx files/FileVersions.cxx files/Pieces.cxx
  export/Export.cxx export/Report.cxx export/Script.cxx)
target_link_libraries(pvmcp_history PUBLIC pvmcp_scene PRIVATE PkgConfig::Storage pugixml::pugixml)
pvmcp_embed(pvmcp_history ExportResources.h exportFile export/report.html)
