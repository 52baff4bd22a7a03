"""The one doorway to Numba. Rules are plain Python over records; this package also runs them as machine code."""

from kq_env.native import lanes
from kq_env.native.cache import cache_folder, cache_key, cached, digest
from kq_env.native.kernels import Kernel
from kq_env.native.memory import (
    copy_front,
    copy_public,
    copy_record,
    copy_run,
    count_bits,
    fill,
    lowest_bit,
    prefetch,
    scratch,
    spread_bits,
    wipe,
)
from kq_env.native.records import Ints, Record, flag, many, one, span, table
from kq_env.native.rules import hook, outlined, rule, unaliased

__all__ = [
    "Ints",
    "Kernel",
    "Record",
    "cache_folder",
    "cache_key",
    "cached",
    "copy_front",
    "copy_public",
    "copy_record",
    "copy_run",
    "count_bits",
    "digest",
    "fill",
    "flag",
    "hook",
    "lanes",
    "lowest_bit",
    "many",
    "one",
    "outlined",
    "prefetch",
    "rule",
    "scratch",
    "span",
    "spread_bits",
    "table",
    "unaliased",
    "wipe",
]
