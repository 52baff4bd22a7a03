"""The interfaces that users call. They check, translate and call one engine."""
