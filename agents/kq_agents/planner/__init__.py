"""`planner`: a bot for any ruleset, which tries its choices in games sampled from its team's view."""

from kq_agents.planner.search import Planner

__all__ = ["Planner"]
