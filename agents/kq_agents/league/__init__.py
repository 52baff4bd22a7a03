"""A round robin, its ratings and its report."""

from kq_agents.league.season import run_league

__all__ = ["run_league"]
