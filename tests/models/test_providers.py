"""What is known of providers reaches the researcher before a run, and the methods after it."""

from dataclasses import replace

import pytest

from analysis.export import sample
from analysis.released import Contents
from experiment.players.client import providers
from tests.support.chat_server import completion


@pytest.fixture
def pose_as(lab, monkeypatch):
    """Puts a provider at the stand-in's address."""
    return lambda provider: monkeypatch.setattr(
        providers, "PROVIDERS", [replace(provider, url=lab.server.url)]
    )


def methods(lab):
    with lab.store.reading() as db:
        return " ".join(sample.models(Contents(db, lab.study)))


@pytest.mark.parametrize(
    ("provider", "settings", "said"),
    [
        (providers.ANTHROPIC, {"reasoning_effort": "high"}, "ignore reasoning_effort."),
        (providers.ANTHROPIC, {"temperature": 1.5}, "lower the temperature to 1."),
        (providers.DEEPSEEK, {"temperature": 0}, "ignore temperature while the model is thinking"),
        (providers.DEEPSEEK, {"reasoning_effort": "medium"}, "treat effort medium as high"),
        (
            providers.OPENROUTER,
            {"temperature": 0, "extra_body": {"provider": {"require_parameters": False}}},
            "ignore temperature where they lack support",
        ),
        (providers.UNKNOWN, {"model": "Kimi-K3"}, "say that it needs"),
    ],
)
def test_an_ignored_setting_is_told_before_and_after(lab, pose_as, provider, settings, said):
    pose_as(provider)
    assert said in " ".join(lab.plan(**settings).warnings)
    lab.run(**settings)
    assert said in methods(lab)


def test_a_setting_that_is_heeded_brings_no_warning(lab, pose_as):
    pose_as(providers.DEEPSEEK)
    assert lab.plan(temperature=0, extra_body={"thinking": {"type": "disabled"}}).warnings == []


def test_a_provider_is_known_by_its_host_or_its_replies():
    assert providers.provider_at("https://API.deepseek.com/v1").name == "DeepSeek"
    assert providers.provider_at("http://localhost:11434/v1").name == "Ollama"
    assert providers.provider_at("http://lab.example/v1", ["fp_ollama"]).name == "Ollama"
    assert providers.provider_at("https://api.deepseek.com.example/v1") is providers.UNKNOWN


def test_a_router_is_held_to_the_settings_and_its_hosts_and_charges_are_kept(lab, pose_as):
    pose_as(providers.OPENROUTER)
    lab.server.respond = lambda request: completion(
        request,
        "abc",
        usage={"cost": 0.25},
        beside={"provider": "AB"[request.number % 2]},
        reasoning="Hm",
    )
    lab.run(temperature=0, extra_body={"provider": {"sort": "price"}})
    assert lab.server.requests[0].body["provider"] == {"sort": "price", "require_parameters": True}
    assert [exchange.details["billed"] for exchange in lab.exchanges()] == [0.25] * 3
    text = methods(lab)
    assert "The hosts that answered were A (1) and B (2)." in text
    assert "reasoning with 3 of them" in text and "was dropped" in text
    assert "known to ignore" not in text
