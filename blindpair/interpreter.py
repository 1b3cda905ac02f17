"""Keeping a long call into compiled code from halting another thread at a bad moment."""

from threading import RLock

UNINTERRUPTED = RLock()
"""Held around a call that keeps the interpreter for long, and around work that others are waiting for."""
