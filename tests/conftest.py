import os
import signal

# Tests import onnxruntime themselves, and it sends telemetry unless this is set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# A shell starts background jobs deaf to Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)
