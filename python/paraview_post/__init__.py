"""Numbers and figures from ParaView's pipeline. It works in any `pvpython`, and with a `pvserver`.

>>> import paraview_post as post
>>> post.measure(Wavelet(), "RTData")["volume"]
8000.0
"""

from . import corrections
from .answers import answer
from .case import about, history
from .counting import points, statistics, values
from .derived import difference, time_mean
from .figures import draw, figure, movie
from .measuring import measure
from .opening.opener import open
from .refinement import convergence
from .results import result, study_table
from .signals import signal

__all__ = [
    "about",
    "answer",
    "convergence",
    "corrections",
    "difference",
    "draw",
    "figure",
    "history",
    "measure",
    "movie",
    "open",
    "points",
    "result",
    "signal",
    "statistics",
    "study_table",
    "time_mean",
    "values",
]
