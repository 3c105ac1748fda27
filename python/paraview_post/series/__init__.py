"""The statistics of one value over time."""
