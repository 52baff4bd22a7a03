"""Bots that play only KILLQUEST, since they read its records and rules."""
