"""Attacks, defences, wounds and explosives, and the odds of each."""
