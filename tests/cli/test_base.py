import os
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

COMMAND = [sys.executable, "-m", "purtree"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and devices")


@posix
@pytest.mark.parametrize(
    "line",
    [
        "fit loans.csv -t loan -o ./loans.csv",
        "predict loans.rules loans.csv -o link",
        "predict loans.rules loans.csv -o loans.rules",
        "export loans.rules --to flat -o loans.rules",
        "refit loans.rules loans.csv -o loans.rules",
        "report loans.rules loans.csv -o loans.csv",
    ],
)
def test_an_output_never_overwrites_an_input(run, line):
    Path("link").symlink_to("loans.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "would overwrite" in run(line, status=1).stderr
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_nor_one_that_is_standard_input():
    with Path("loans.csv").open() as file:
        words = ["predict", "loans.rules", "-", "-o", "loans.csv"]
        done = subprocess.run([*COMMAND, *words], stdin=file, capture_output=True)
    assert (done.returncode, b"would overwrite" in done.stderr) == (1, True)


def test_a_missing_folder_is_found_before_the_work(run):
    result = run("fit loans.csv -t loan -o nowhere/t.rules", status=1)
    assert result.stderr == "Error: Cannot write nowhere/t.rules: there is no folder nowhere.\n"


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "export", "loans.rules"], stdout=writer, stderr=PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_results_are_utf8_whatever_the_locale():
    Path("t.csv").write_text("好瓜,y\n1,是\n", encoding="utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    words = [*COMMAND, "fit", "t.csv", "--target", "y"]
    done = subprocess.run(words, capture_output=True, env=ascii_only)
    assert "[是: 1]\n\nunused 好瓜" in done.stdout.decode()


@posix
@pytest.mark.parametrize("line", ["fit - -t loan", "predict loans.rules -"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_is_quiet_and_leaves_the_old_file(line, stop):
    Path("out").write_text("old")

    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    words = [*COMMAND, *line.split(), "-o", "out"]
    with subprocess.Popen(words, stdin=PIPE, stderr=PIPE, preexec_fn=listen) as process:
        process.stdin.write(b"age,home,loan\n" + b"30,own,no\n" * 100_000)  # Waits for the reader.
        process.stdin.flush()
        process.send_signal(stop)
        assert process.communicate(timeout=60)[1] == b""
    assert process.returncode in (128 + stop, -stop)
    assert {path.name for path in Path().iterdir()} == {"loans.rules", "loans.csv", "out"}
    assert Path("out").read_text() == "old"


def test_check_loads_no_heavy_library():
    words = [sys.executable, "-X", "importtime", "-m", "purtree", "check", "loans.rules"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert loaded & {"click", "numba", "pyarrow", "pandas"} == {"click"}
