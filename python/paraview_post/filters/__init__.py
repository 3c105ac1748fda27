"""The scripts of programmable filters.

Each module's text becomes a filter's script, together with the siblings that it imports, and it imports nothing else of
this package. A saved state, an exported script or a server then needs only ParaView to run it.
"""
