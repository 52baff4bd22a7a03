"""`tactician`'s weights. A worth is in kills, and a chance or a share is from 0 to 1.

They were tuned together by an evolution strategy, on `skirmish` and on battles of every size and purse, against the
other bots, `champion`, itself, a team that never moves and one that runs about at random.
"""

# What a fighter is worth: the logarithm grows by so much for each point of
HEALTH = 0.021  # HP
QUICKNESS = 0.043  # IQ
MARKSMANSHIP = 0.052  # attack with its gun

# What the enemy will do with its move.
CAMPING = 0.011  # the chance that it stays put, before any evidence
STILL_SIGHTING = 0.38  # the evidence in each enemy last seen standing
MOVING_SIGHTING = 0.051  # and in each last seen on the move
SETTLING = 0.22  # times that chance, for one who was itself on the move
ROAMING = 0.38  # the chance that an enemy who moves runs anywhere, instead of closing in
LINGERING = 0.23  # that one is still about, for each further round out of sight
LURKING = 0.17  # that one who has never been seen is following the others
THEIR_GRIP = 0.56  # that a brawler stays in a square where it has someone to hit

# How an enemy picks a square: the logarithm of its odds grows by so much for each
THEIR_HASTE = 0.67  # step taken
THEIR_EAGERNESS = 0.53  # step nearer the team
THEIR_GREED = 5.1  # kill that it could expect from there
THEIR_FRIGHT = 3.2  # live grenade left behind

# How a brawler picks whom to charge, in squares of distance.
THEIR_BULLYING = 0.91  # for each HP
THEIR_WHIM = 3.2  # at most, by chance

# Whom an enemy attacks, as odds; and the chance that it attacks at all.
AT_NEAREST = 0.3
AT_EASIEST = 0.83
AT_ANYONE = 0.48
READINESS = 0.98

# Choosing a square in a fight.
CAUTION = 1.2  # a life of the team's against an enemy's
ODDS = -0.34  # caution goes with this power of their number over ours, so a team that is ahead keeps its lead
FORESTALLING = 0.36  # credit for the harm that an enemy would have done, had it not been killed first
DECOY = 0.66  # credit for the fire drawn from teammates
BACKING = 1.1  # the fire that each teammate yet to choose should draw, against this fighter's 1
HASTE = 0.035  # each step taken, beyond the defence that it is seen to give
EAGERNESS = 0.0047  # each step nearer the goal
BRAWLERS_EAGERNESS = 0.0029  # likewise, with no gun in hand
CHARGING = 0.029  # a charge, over a move to the same square
COMPANY = 0.54  # being with the team, over being quite alone
NEXT_SQUARE = 1.6  # squares added to the distance from a teammate who is in another square
OUT_OF_SIGHT = 3.4  # and from one who is out of sight
GRENADE_FRIGHT = 1.3  # times the harm of a live grenade
FIRE_FRIGHT = 0.059  # each ring nearer the closing fire
GAS_FRIGHT = 0.2

# Choosing a combat move.
COMBAT_CAUTION = 1.5  # as CAUTION
AMMUNITION = 0.097  # a full gun's rounds
DRAWING = 0.51  # the share of its harm that an attack keeps if the weapon must first be drawn
LOST_TURN = 0.71

# Explosives.
GRENADE = 0.1  # one that is not yet thrown
ROCKET = 0.16  # likewise, for a launcher's round
SPLASH = 1.0  # credit for what a launch does beyond its chief victim
STAYING = 0.37  # the least chance that an enemy who stood still is there when a grenade bursts
FLUSHING = 0.054  # the chance for one on the move
CRAMPING = 0.16  # the share of its harm that is charged for a grenade which teammates must run from

# Chores in a fight.
RELOADING = 0.67  # an empty gun
TOPPING_UP = 0.0096  # any other
REARMING = 0.083  # drawing a better weapon
LOOTING = 0.047
BRAWLING = 0.56  # a point of damage by hand, against one by gun

# On the march, where a step nearer the goal is worth `march.STRIDE_WORTH`.
COHESION = 0.57  # as COMPANY
SPREAD = 0.65  # being apart, once the team has fanned out to search
MARCHING_HASTE = -0.0028  # as HASTE
RUNNING_BLIND = 0.085  # the cost of running onto new ground, since a runner notices no hazard
CURIOSITY = 0.1  # stopping at a heap of loot
NEED = 0.028  # likewise, for one who is short of a gun or of rounds

# Choosing a goal.
SCATTERED = 6.7  # squares from the middle of the team, beyond which it gathers
MUSTERING = 0.62  # rounds in which it does so, for each square of the map's width and height
OPENING = 14  # rounds of crossing the map, before it searches room by room
VIGIL = 8.8  # rounds for which it keeps to where an enemy was last seen standing
FANNING_OUT = 42  # rounds without a sighting before it splits up; sooner if it outnumbers the enemy

# Impatience, which divides caution by 1 plus itself.
PATIENCE = 27  # rounds without a death that bring it to 1
PATIENCE_BY_SIZE = 0.9  # and more, for each square of the map's width and height
STAND_OFF = 11  # rounds without a death, after which the team makes an assault every so often
ASSAULT = 1.1  # its impatience then
DEADLINE = 8.6  # and in the last round
SUSPICION = 0.67  # how fast impatience persuades it that the enemy is camping
