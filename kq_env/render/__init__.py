"""A scene as text or pixels."""
