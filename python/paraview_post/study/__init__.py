"""Runs a study's task for one case, in any `pvpython`. Each study's folder carries a copy of this library."""
