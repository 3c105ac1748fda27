"""Lets a host show how far a long measurement is, and stop it."""

from typing import Callable

# Takes the task and how much of it is done, from 0 to 1. It may raise an exception to stop the work.
report: Callable[[str, float], None] = lambda task, fraction: None
