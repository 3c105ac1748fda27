"""What a case says about itself: its settings, its units, its solver's own values, and how its run ended.

These modules run where the files are, and give only what JSON can hold, or NumPy arrays.
"""
