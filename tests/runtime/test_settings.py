import re
from dataclasses import fields
from pathlib import Path

import pytest

from whodunnit_server.runtime.settings import Settings, SettingsError, variable

PAGE = Path(__file__).parents[2] / "docs/settings.md"


def test_the_page_lists_every_setting_with_its_default():
    rows = dict(re.findall(r"^\| `(WHODUNNIT_\w+)` \|([^|]*)\|", PAGE.read_text(), re.MULTILINE))
    assert [variable(f.name) for f in fields(Settings) if variable(f.name) not in rows] == []
    assert Settings.from_env({name: text.strip(" `") for name, text in rows.items()}) == Settings()


def test_values_are_read_by_their_kind():
    env = {"port": " 7 ", "allow_chosen_seeds": "TRUE", "heartbeat_seconds": "0.5", "host": ""}
    found = Settings.from_env({variable(name): text for name, text in env.items()})
    assert found == Settings(port=7, allow_chosen_seeds=True, heartbeat_seconds=0.5)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("port", "70000"),
        ("port", "http"),
        ("allow_chosen_seeds", "maybe"),
        ("heartbeat_seconds", "0"),
        ("heartbeat_seconds", "nan"),
        ("redis_wait_replicas", "-1"),
        ("dealer_address", "dealer"),
        ("dealer_address", "dealer:1,dealer-2:1"),
        ("log_level", "loud"),
        ("trace_share", "2"),
        ("tls_cert_file", "missing.pem"),
    ],
)
def test_a_bad_value_is_named(name, text):
    with pytest.raises(SettingsError, match=f"^{variable(name)} must be .*, not '{text}'"):
        Settings.from_env({variable(name): text})


def test_the_password_of_redis_is_never_shown():
    with pytest.raises(SettingsError) as caught:
        Settings.from_env({"WHODUNNIT_REDIS_URL": "reddis://:hunter2@127.0.0.1"})
    assert "hunter2" not in str(caught.value)
    assert "hunter2" not in repr(Settings(redis_url="redis://:hunter2@127.0.0.1"))


def test_half_of_tls_is_refused():
    with pytest.raises(SettingsError, match="set WHODUNNIT_TLS_KEY_FILE too"):
        Settings.from_env({"WHODUNNIT_TLS_CERT_FILE": __file__})
