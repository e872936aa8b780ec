"""Builds rehearsals from the parts that the live bot uses."""

from adapters.history.rehearsals import Rehearsals
from bot.conversation.moves import Moves
from bot.conversation.policy import ReplyPolicy
from bot.rehearsal.player import Player
from deskhand.application import Application


def rehearsals_of(app: Application) -> Rehearsals:
    def new_player() -> Player:
        app.indexer.catch_up()
        moves = Moves(app.engine_for_measuring(), app.phrases, app.settings)
        return Player(app.database, ReplyPolicy(app.settings, app.classifier), moves)

    return Rehearsals(app.leases, app.settings, app.sources, new_player, lambda: app.threshold)
