"""Video Game Quest: point-buy builds and opposed pools of d6. The rules are in docs/rules/vgq.md."""
