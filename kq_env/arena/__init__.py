"""What all five games share: squares, sight, paths, dice, team knowledge and the round. It knows no hit points."""
