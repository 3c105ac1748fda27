"""Opening data. `formats` has one record for each format, and `opener` makes the sources.

`questions` and all that it imports run where the files are, and import nothing of ParaView's client.
"""
