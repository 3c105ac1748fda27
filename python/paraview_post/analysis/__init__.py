"""The arithmetic, on VTK data sets. It runs where the data is, so on a server it runs on every rank.

It imports nothing of ParaView's client. All ranks call the same function, and all get the same small answer.
"""
