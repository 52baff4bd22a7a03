"""SSKiller: 3D under a skill, and a ring of nine lives. The rules are in docs/rules/sskiller.md."""
