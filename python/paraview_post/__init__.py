"""Measuring for ParaView. It needs no plugin."""
