"""Items and finished rounds for tests."""

from experiment.tasks.eleusis.task import Eleusis, EleusisSettings


def task(**settings):
    return Eleusis(EleusisSettings(**settings))


def item_for(rule):
    (checked,) = Eleusis.bank.check([{"rule": rule}])
    assert not checked.problems
    return Eleusis.bank.read(checked.row)


def play_out(game, item, respond, responses=()):
    responses = list(responses)
    while game.step(item, responses) is not None:
        responses.append(respond(item, responses, item.id))
    return responses


def starter_of(game, item):
    return game.step(item, []).view["table"]["mainline"][0]


def shown_mainlines(game, item):
    return [game.step(item, ["STOP", *["none"] * n]).view["mainline"] for n in range(4)]
