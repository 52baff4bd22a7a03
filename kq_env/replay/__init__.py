"""Replays: a game as a file that can be watched without the engine, and checked with it."""

from kq_env.replay.files import Replay, load_replay, save_replay
from kq_env.replay.recording import check_replay, record

__all__ = ["Replay", "check_replay", "load_replay", "record", "save_replay"]
