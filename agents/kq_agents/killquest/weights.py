"""`tactician`'s weights. A worth is in kills, and a chance or a share is from 0 to 1.

They were tuned together by an evolution strategy, on `skirmish` and on battles of every size and purse, against the
other bots, `champion`, itself, a team that never moves and one that runs about at random.
"""

# What a fighter is worth: the logarithm grows by so much for each point of
HEALTH = 0.029  # HP
QUICKNESS = 0.059  # IQ
MARKSMANSHIP = 0.052  # attack with its gun

# What the enemy will do with its move.
CAMPING = 0.077  # the chance that it stays put, before any evidence
STILL_SIGHTING = 0.14  # the evidence in each enemy last seen standing
MOVING_SIGHTING = 0.34  # and in each last seen on the move
SETTLING = 0.17  # times that chance, for one who was itself on the move
ROAMING = 0.41  # the chance that an enemy who moves runs anywhere, instead of closing in
LINGERING = 0.34  # that one is still about, for each further round out of sight
LURKING = 0.26  # that one who has never been seen is following the others
THEIR_GRIP = 0.63  # that a brawler stays in a square where it has someone to hit

# How an enemy picks a square: the logarithm of its odds grows by so much for each
THEIR_HASTE = 0.64  # step taken
THEIR_EAGERNESS = 0.6  # step nearer the team
THEIR_GREED = 4.6  # kill that it could expect from there
THEIR_FRIGHT = 3.8  # live grenade left behind

# How a brawler picks whom to charge, in squares of distance.
THEIR_BULLYING = 0.88  # for each HP
THEIR_WHIM = 3.2  # at most, by chance

# Whom an enemy attacks, as odds; and the chance that it attacks at all.
AT_NEAREST = 0.34
AT_EASIEST = 0.9
AT_ANYONE = 0.48
READINESS = 0.99

# Choosing a square in a fight.
CAUTION = 1.2  # a life of the team's against an enemy's
ODDS = -0.37  # caution goes with this power of their number over ours, so a team that is ahead keeps its lead
FORESTALLING = 0.42  # credit for the harm that an enemy would have done, had it not been killed first
DECOY = 0.55  # credit for the fire drawn from teammates
BACKING = 0.9  # the fire that each teammate yet to choose should draw, against this fighter's 1
HASTE = 0.038  # each step taken, beyond the defence that it is seen to give
EAGERNESS = 0.005  # each step nearer the goal
BRAWLERS_EAGERNESS = 0.0027  # likewise, with no gun in hand
CHARGING = 0.043  # a charge, over a move to the same square
COMPANY = 0.54  # being with the team, over being quite alone
NEXT_SQUARE = 1.5  # squares added to the distance from a teammate who is in another square
OUT_OF_SIGHT = 3.3  # and from one who is out of sight
GRENADE_FRIGHT = 1.3  # times the harm of a live grenade
FIRE_FRIGHT = 0.084  # each ring nearer the closing fire
GAS_FRIGHT = 0.2

# Choosing a combat move.
COMBAT_CAUTION = 1.4  # as CAUTION
AMMUNITION = 0.11  # a full gun's rounds
DRAWING = 0.49  # the share of its harm that an attack keeps if the weapon must first be drawn
LOST_TURN = 0.8

# Explosives.
GRENADE = 0.14  # one that is not yet thrown
ROCKET = 0.21  # likewise, for a launcher's round
SPLASH = 1.0  # credit for what a launch does beyond its chief victim
STAYING = 0.27  # the least chance that an enemy who stood still is there when a grenade bursts
FLUSHING = 0.052  # the chance for one on the move
CRAMPING = 0.15  # the share of its harm that is charged for a grenade which teammates must run from

# Chores in a fight.
RELOADING = 0.7  # an empty gun
TOPPING_UP = 0.022  # any other
REARMING = 0.15  # drawing a better weapon
LOOTING = 0.062
BRAWLING = 0.52  # a point of damage by hand, against one by gun

# On the march, where a step nearer the goal is worth `march.STRIDE_WORTH`.
COHESION = 0.58  # as COMPANY
SPREAD = 0.69  # being apart, once the team has fanned out to search
MARCHING_HASTE = -0.0039  # as HASTE
RUNNING_BLIND = 0.062  # the cost of running onto new ground, since a runner notices no hazard
CURIOSITY = 0.12  # stopping at a heap of loot
NEED = 0.021  # likewise, for one who is short of a gun or of rounds

# Choosing a goal.
SCATTERED = 5.8  # squares from the middle of the team, beyond which it gathers
MUSTERING = 0.52  # rounds in which it does so, for each square of the map's width and height
OPENING = 18  # rounds of crossing the map, before it searches room by room
VIGIL = 10  # rounds for which it keeps to where an enemy was last seen standing
FANNING_OUT = 30  # rounds without a sighting before it splits up; sooner if it outnumbers the enemy

# Impatience, which divides caution by 1 plus itself.
PATIENCE = 19  # rounds without a death that bring it to 1
PATIENCE_BY_SIZE = 0.84  # and more, for each square of the map's width and height
STAND_OFF = 12  # rounds without a death, after which the team makes an assault every so often
ASSAULT = 1.3  # its impatience then
DEADLINE = 9.0  # and in the last round
SUSPICION = 0.79  # how fast impatience persuades it that the enemy is camping
