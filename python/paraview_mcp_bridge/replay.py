"""Stored recipes import `replay` from here."""

from paraview_post.study.replay import replay

__all__ = ["replay"]
