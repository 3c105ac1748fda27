"""Serves ParaView MCP without a window. Run it with pvpython or pvbatch."""

import importlib
import pathlib
import sys

importlib.import_module("paraview.simple")  # Starts the session that the bridge works on.
sys.path.insert(0, str(pathlib.Path(__file__).resolve().parent))
importlib.import_module("paraview_mcp_headless").serve()
