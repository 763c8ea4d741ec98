import pytest

from blondes_client.app.network_prompt import prompt_to_explain, prompt_was_explained
from blondes_client.home import Preferences


@pytest.mark.parametrize(("platform", "system"), [("win32", "Windows"), ("darwin", "macOS")])
def test_the_systems_network_prompt_is_explained_once(platform, system):
    assert system in prompt_to_explain(Preferences.load(), [], platform)
    prompt_was_explained(Preferences.load())
    assert prompt_to_explain(Preferences.load(), [], platform) is None


def test_nothing_is_explained_where_no_prompt_comes():
    assert prompt_to_explain(Preferences.load(), [], "linux") is None
    assert prompt_to_explain(Preferences.load(), ["127.0.0.1"], "win32") is None
