"""Search for a strong KILLQUEST team."""

from kq_agents.draft.evolution import DEFAULT_BUDGET, draft, search
from kq_agents.draft.trials import trial

__all__ = ["DEFAULT_BUDGET", "draft", "search", "trial"]
