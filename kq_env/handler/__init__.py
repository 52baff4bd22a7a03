"""A KILLQUEST handler's money: building a team, and keeping it from one battle to the next."""
