"""One live page, on which every message is a response to save and acknowledge."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL = "trials"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


class Response(ExtraModel):
    player = models.Link(Player)
    step = models.IntegerField()
    response = models.StringField()
    rt_ms = models.FloatField()


class Trial(Page):
    @staticmethod
    def live_method(player, data):
        Response.create(player=player, **data)
        return {player.id_in_group: {"step": data["step"] + 1}}


page_sequence = [Trial]
