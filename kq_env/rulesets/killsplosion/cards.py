"""What a fighter's card says of its body, pools and gear as they are now."""

from collections.abc import Sequence

from kq_env.arena.state import has_bit
from kq_env.rulesets.killsplosion.state import Fighter
from kq_env.rulesets.killsplosion.tables import (
    CHEST,
    COVER_ROWS,
    GROIN,
    HEAD,
    LOCATION_NAMES,
    LOCATIONS,
    POOL_NAMES,
    SIGNATURE_NAMES,
    VEHICLE_NAMES,
    WEAPON_NAMES,
)

_LIMBS = range(GROIN, LOCATIONS)


def _chosen(names: Sequence[str], bits: int) -> list[str]:
    return [name for index, name in enumerate(names) if has_bit(bits, index)]


def _points(killer: Fighter, location: int) -> str:
    return f"{LOCATION_NAMES[location]} {killer.hp[location]}/{killer.full_hp[location]}"


def caption(killer: Fighter) -> str:
    ruined = [f"{LOCATION_NAMES[limb]} ruined" for limb in _LIMBS if killer.hp[limb] == 0]
    weapons = _chosen(WEAPON_NAMES, killer.weapons & ~1)  # everyone has a club
    vehicle = [VEHICLE_NAMES[killer.vehicle]] if killer.vehicle else []
    moves = map(str.title, _chosen(SIGNATURE_NAMES, killer.signatures))
    return ", ".join([_points(killer, CHEST), _points(killer, HEAD), *ruined, *weapons, *vehicle, *moves])


def life(killer: Fighter) -> float:
    """KS-H5: a ruined head or chest kills, so the worse of the two counts."""
    return float(min(killer.hp[location] / max(1, killer.full_hp[location]) for location in (HEAD, CHEST)))


def facts(killer: Fighter) -> dict[str, str]:
    pools = zip(POOL_NAMES, killer.points, killer.pools, strict=True)
    gear = {f"Kevlar {killer.kevlar}": killer.kevlar, "first aid kit": killer.first_aid, "phone": killer.phone}
    lists = {
        "Pools": [f"{name.title()} {points}/{size}" for name, points, size in pools if size],
        "Limbs": [_points(killer, limb) for limb in _LIMBS if killer.hp[limb] < killer.full_hp[limb]] or ["unhurt"],
        "Takes hits on": [COVER_ROWS[killer.cover].name],
        "Empty": _chosen(WEAPON_NAMES, killer.weapons & killer.empty),
        "Gear": [name for name, held in gear.items() if held],
    }
    return {label: ", ".join(words) for label, words in lists.items() if words}
