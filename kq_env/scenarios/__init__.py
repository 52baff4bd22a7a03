"""Scenarios, rosters and maps: those that ship with the package, and those that users type."""

from kq_env.scenarios.files import shipped
from kq_env.scenarios.rosters import load_roster
from kq_env.scenarios.scenario import Scenario, load_scenario, scenario_from

__all__ = ["Scenario", "load_roster", "load_scenario", "scenario_from", "shipped"]
