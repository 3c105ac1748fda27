add_library(pvmcp_scene STATIC
  Change.cxx Consequences.cxx Describer.cxx FileStamp.cxx MapMerge.cxx Merge.cxx Patch.cxx PatchAsPython.cxx
  PythonText.cxx Record.cxx RecordJson.cxx Scene.cxx SceneNames.cxx Snapshot.cxx StateFile.cxx ValueWords.cxx
  Verification.cxx Viewpoint.cxx)
target_link_libraries(pvmcp_scene PUBLIC pvmcp_common PRIVATE pugixml::pugixml)
pvmcp_embed(pvmcp_scene SceneResources.h sceneFile defaults.py replay.py)
