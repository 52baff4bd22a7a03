"""A game as JSON: the maps, scenes and events that replays, the protocol and the renderers share."""
