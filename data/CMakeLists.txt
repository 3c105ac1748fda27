add_library(pvmcp_data STATIC
  Cells.cxx Cleaning.cxx Corrections.cxx FirstLook.cxx Folders.cxx Formats.cxx Opening.cxx RawVolume.cxx ReaderChoice.cxx
  Rows.cxx Series.cxx Table.cxx TableLayout.cxx)
set_target_properties(pvmcp_data PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(pvmcp_data PUBLIC pvmcp_history)
