import os

# Tests import onnxruntime themselves, and it sends telemetry unless this is set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
