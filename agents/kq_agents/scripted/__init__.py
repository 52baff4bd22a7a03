"""Compiled bots for any ruleset. Each is a pure function of its team's view, so it replays exactly."""
