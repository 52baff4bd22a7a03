"""Hold a processor that has AVX-512 to AVX2, which nearly all have. Linux only."""

import os
import platform
import re
import sys
from pathlib import Path

# Each library reads its own as it loads. ONNX Runtime has no such switch.
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX512BW,-AVX512DQ,-AVX512CD",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
}


def _about(key: str) -> str:
    found = re.search(rf"^{key}\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def processor() -> str:
    return _about("model name") or platform.machine()


def is_limited() -> bool:
    return AVX2.items() <= os.environ.items()


def in_use() -> str:
    flags = _about("flags").split()
    return "AVX-512" if "avx512f" in flags and not is_limited() else "AVX2" if "avx2" in flags else platform.machine()


def limit_to_avx2() -> None:
    """Start this program again under the limit, if it needs one."""
    if in_use() == "AVX-512":
        os.execve(sys.executable, sys.orig_argv, os.environ | AVX2)
