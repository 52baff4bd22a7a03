"""Compiled bots. Each is a pure function of its team's view, so it needs no memory and replays exactly."""
