"""KILLQUEST. Each rule's ID, as listed in docs/rules/killquest.md, is on the function or table row that plays it."""
