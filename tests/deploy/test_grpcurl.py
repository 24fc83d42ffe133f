import json
import os
import re
import subprocess

from tests.deploy.tools import ROOT, TOOLS


def test_the_api_page_plays_a_game_by_reflection_alone(cluster):
    (script,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    env = os.environ | {"SERVER": cluster.address, "PATH": f"{TOOLS}:{os.environ['PATH']}"}
    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], env=env, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    last = json.loads(run.stdout.splitlines()[-1])
    assert last["ended"]["outcome"]["reason"] in ("accusation", "last_player")
