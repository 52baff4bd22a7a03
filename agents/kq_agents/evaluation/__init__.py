"""Score a bot on the benchmark suite."""

from kq_agents.evaluation.scoring import evaluate

__all__ = ["evaluate"]
