"""TensorBoard's log. The usual writer has a thread of its own, where a full disk is a traceback that nobody catches."""

import os
import time
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import KVWriter
from tensorboard.compat.proto.event_pb2 import Event  # type: ignore[import-untyped]
from tensorboard.summary.writer.record_writer import RecordWriter  # type: ignore[import-untyped]


class EventLog(KVWriter):
    """Writes each dump of scalars at once."""

    def __init__(self, folder: Path) -> None:
        self._records = RecordWriter((folder / f"events.out.tfevents.{int(time.time())}.{os.getpid()}").open("ab"))
        self._records.write(Event(wall_time=time.time(), file_version="brain.Event:2").SerializeToString())

    def write(self, key_values: dict[str, Any], key_excluded: dict[str, tuple[str, ...]], step: int = 0) -> None:
        event = Event(wall_time=time.time(), step=step)
        for key, value in key_values.items():
            if "tensorboard" not in key_excluded[key]:
                event.summary.value.add(tag=key, simple_value=float(value))
        self._records.write(event.SerializeToString())
        self._records.flush()

    def close(self) -> None:
        self._records.close()
