"""Serves ParaView MCP without a window. Run it with pvpython or pvbatch."""

import importlib
import os
import pathlib
import sys

importlib.import_module("paraview.simple")  # Starts the session that the bridge works on.
if not os.environ.get("PARAVIEW_MCP_KEEP_WINDOW"):  # Views would have 400 x 400 pixels.
    definitions = importlib.import_module("paraview.servermanager").ProxyManager().GetProxyDefinitionManager()
    view = definitions.GetCollapsedProxyDefinition("views", "RenderView", None, True)
    for part in map(view.GetNestedElement, range(view.GetNumberOfNestedElements())):
        if part.GetAttribute("name") == "ViewSize":
            part.SetAttribute("default_values", "1280 800")
sys.path.insert(0, str(pathlib.Path(__file__).resolve().parent))
importlib.import_module("paraview_mcp_headless").serve()
