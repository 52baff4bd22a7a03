"""One JSON protocol for lending bots, hosting matches and admitting other people's bots. See docs/protocol.md."""

from kq_agents.protocol.remote import JsonBot, ProgramBot, RemoteBot
from kq_agents.protocol.service import Limits, Service
from kq_agents.protocol.views import view_of

__all__ = ["JsonBot", "Limits", "ProgramBot", "RemoteBot", "Service", "view_of"]
