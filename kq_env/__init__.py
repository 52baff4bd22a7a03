"""KillQuest: five tabletop combat games as one multi-agent environment."""
