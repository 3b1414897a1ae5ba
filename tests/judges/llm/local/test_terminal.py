"""What the first run shows on a terminal."""

import os
import pty
import re
import subprocess
import sys
from contextlib import contextmanager

from tests.judges.llm.local.random_model import write_random_model
from tests.support.service import environment, write_config

MODEL = "HuggingFaceTB/SmolLM3-3B"


@contextmanager
def first_run(folder, *, terminal_type):
    """Yield a function that waits for a pattern, and returns all that was shown."""
    config = write_config(folder, {"judges": {"mine": {"provider": "local", "model": MODEL}}})
    command = [sys.executable, "-m", "venire", "serve", "--port=0", f"--config={config}"]
    variables = environment(
        folder, VENIRE_MODELS_DIR=str(folder / "models"), TERM=terminal_type, COLUMNS="120"
    )
    screen, terminal = pty.openpty()
    written = bytearray()

    def shown(pattern):
        while True:
            text = re.sub(r"\x1b\[[\d;?]*\w", "", written.decode(errors="ignore"))
            if re.search(pattern, text):
                return text
            written.extend(os.read(screen, 4096))

    with subprocess.Popen(command, env=variables, stdout=terminal) as process:
        os.close(terminal)
        try:
            yield shown
        finally:
            process.kill()
            os.close(screen)


def test_a_download_has_a_bar_with_the_time_left_and_a_way_to_skip_it(hub, tmp_path):
    hub.repos[MODEL], hub.stall_after_bytes = {"m-Q4_0.gguf": bytes(30 * 2**20)}, 25 * 2**20
    with first_run(tmp_path, terminal_type="xterm") as shown:
        text = shown(rf"━ +\S+:\S+ left, downloading {MODEL}: 0.02 of 0.03 GB")
    assert re.search(r"0\.03 GB to download.*vendor key.*Ollama", text)
    assert "Local judges: downloading" not in text


def test_a_terminal_that_cannot_redraw_gets_lines_and_then_the_console(hub, tmp_path):
    weights = write_random_model(tmp_path, model_type="llama").read_bytes()
    hub.repos[MODEL] = {"m-Q8_0.gguf": weights}
    with first_run(tmp_path, terminal_type="dumb") as shown:
        text = shown(r"Ready. The console is at http://127.0.0.1:\d+/")
    assert f"Local judges: downloading {MODEL}" in text
    assert "mine runs on the CPU, in ONNX Runtime" in text
