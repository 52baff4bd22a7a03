"""Quest RPG's advanced combat. docs/rules/quest.md lists the rules by the IDs that these docstrings cite."""
