import os
import subprocess
import sys

RUN_A_NETWORK = """
import numpy as np
import inkcase_models
print(inkcase_models.run_network("writer/patch_net.onnx", np.zeros((1, 32, 32), np.uint8)).shape)
"""


def test_running_a_network_leaves_nothing_in_the_home_folder(tmp_path):
    """Left to itself, onnxruntime keeps a device id and a queue of telemetry there."""
    home = tmp_path / "empty"
    home.mkdir()
    # Only what Python needs is passed on: onnxruntime's own switch, XDG_* or a CI flag would hide the files.
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(home))
    done = subprocess.run(
        [sys.executable, "-c", RUN_A_NETWORK], env=environment, cwd=home, capture_output=True, text=True
    )
    assert done.stdout.strip() == "(1, 4, 4, 512)", done.stderr
    assert list(home.rglob("*")) == []
