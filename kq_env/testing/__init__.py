"""Test a ruleset or a scenario: play many games, and check after every step what must always hold."""

from kq_env.testing.checker import BrokenInvariantError, InvariantChecker, Played, check_invariants

__all__ = ["BrokenInvariantError", "InvariantChecker", "Played", "check_invariants"]
