"""One team in many games, with bots in the other seats. The single-learner environments are built on this."""

from kq_env.api.games import Games


class OneTeam(Games):
    """`Games` that always have an opponent: `hunter`, unless the caller or the task names another."""

    usual_opponent = "hunter"

    @property
    def team(self) -> int:
        """The number of the caller's team."""
        return self.side or 0
