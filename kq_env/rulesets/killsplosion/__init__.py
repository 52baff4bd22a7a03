"""Killsplosion. docs/rules/killsplosion.md lists the rules by the IDs that these docstrings cite."""
