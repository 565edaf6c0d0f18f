"""Whatever has happened to Numba's cache, a kernel compiles again."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import purtree

SCRIPT = """
from purtree.kernels.midpoint import midpoint
print(midpoint(0.1, 0.2, 0), sum(midpoint.stats.cache_hits.values()))
"""


@pytest.fixture
def copy(tmp_path):
    """A copy of the package, with a cache folder of its own."""
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(purtree.__file__).parent, tmp_path / "purtree", ignore=ignored)
    return tmp_path


def is_loaded(copy, script=SCRIPT):
    """Whether the kernel came from the cache. It must give the right answer either way."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(copy / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=copy, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    answer, hits = done.stdout.split()
    assert answer == "0.15"
    return hits == "1"


def test_a_damaged_file_is_replaced(copy):
    assert not is_loaded(copy)
    for pattern, kept in ("*.nbi", 0), ("*.nbi", 0.5), ("*.nbc", 0), ("*.nbc", 0.5):
        [file] = copy.rglob(pattern)
        content = file.read_bytes()
        file.write_bytes(content[: int(kept * len(content))])
        assert not is_loaded(copy)
    assert is_loaded(copy)


def test_an_edit_to_anything_that_kernels_import_is_noticed(copy):
    assert not is_loaded(copy)
    for name in "kernels/jit.py", "support/ties.py":
        with (copy / "purtree" / name).open("a") as file:
            file.write("# An edit.\n")
        assert not is_loaded(copy)
    assert is_loaded(copy)


@pytest.mark.skipif(sys.platform == "win32", reason="the limit on file sizes is POSIX's")
def test_a_cache_that_cannot_be_written_is_done_without(copy):
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))\n"
    assert not is_loaded(copy, "import purtree.kernels.midpoint\n" + full_disk + SCRIPT)
    assert not is_loaded(copy)
