import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from symvet import P, events, symbols
from symvet.cache import plain
from symvet.cache.digests import digest
from symvet.cache.disk import FILE, Disk
from symvet.cache.release import release
from symvet.document.structure import Assumption
from symvet.kernel.numbers import Algebraic


@pytest.fixture
def disk(tmp_path):
    opened = []

    def disk(folder="cache", key="key", **options):
        opened.append(Disk(tmp_path / folder, tmp_path / "state" / key, **options))
        return opened[-1]

    yield disk
    for each in opened:
        each.close()


def test_rows_are_read_only_with_the_secret_and_the_release_that_wrote_them(disk, monkeypatch):
    disk().put({"page": b"text"})
    assert disk().get("page") == b"text"
    assert disk(key="another").get("page") is None
    monkeypatch.setattr("symvet.cache.disk.release", lambda: b"next")
    assert disk().get("page") is None


def test_any_change_to_the_source_is_another_release(tmp_path):
    (tmp_path / "search").mkdir()
    (file := tmp_path / "search" / "points.py").write_text("MOST = 1")
    first = release(tmp_path)
    assert release(tmp_path) == first
    status = file.stat()
    file.write_text("MOST = 2")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert release(tmp_path) != first


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_only_the_user_can_read_it(disk, tmp_path):
    disk().put({"page": b"text"})
    paths = ("cache", f"cache/{FILE}", "state", "state/key")
    assert [(tmp_path / path).stat().st_mode & 0o777 for path in paths] == [0o700, 0o600, 0o700, 0o600]


def test_past_its_bound_the_oldest_rows_go(disk, tmp_path):
    small = disk(most_bytes=100_000)
    for count in range(60):
        small.put({str(count): bytes(5_000)})
        assert (tmp_path / "cache" / FILE).stat().st_size <= 100_000
    assert (small.get("0"), small.get("59")) == (None, bytes(5_000))


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_file_gives_right_rows_or_none_and_serves_again(disk, tmp_path, seed):
    draw, rows, file = random.Random(seed), {str(n): b"%d" % n * 200 for n in range(40)}, tmp_path / "cache" / FILE
    disk().put(rows)
    data = bytearray(file.read_bytes())
    for _ in range(40):
        data[draw.randrange([200, 4096, len(data)][seed % 3])] = draw.randrange(256)
    file.write_bytes(data[: len(data) // 2] if seed % 4 == 3 else data)
    for _ in range(2):
        damaged = disk()
        assert all(damaged.get(name) in (text, None) for name, text in rows.items())
        damaged.put(rows)
        damaged.close()
    assert disk().get("7") == rows["7"]


def test_a_folder_that_cannot_be_made_or_has_been_cleared_is_no_fault(disk, tmp_path):
    (tmp_path / "file").write_text("")
    for lost in (disk("file/cache"), disk(key="../file/key")):
        lost.put({"page": b"text"})
        assert lost.get("page") is None
    (cleared := disk()).put({"old": b"text"})
    cleared.close()
    shutil.rmtree(tmp_path / "cache")
    cleared.put({"new": b"text"})
    assert (disk().get("old"), disk().get("new")) == (None, b"text")


def test_a_key_that_cannot_be_saved_leaves_nothing_behind(disk, tmp_path, monkeypatch):
    def full(*_):
        raise OSError("no space left")

    monkeypatch.setattr(os, "replace", full)
    disk().put({"page": b"text"})
    assert not [*(tmp_path / "state").iterdir()]


def test_runs_may_share_it_at_once(disk):
    disk().put({"first": b""})

    def run(name):
        own = disk()
        for count in range(20):
            own.put({f"{name} {count}": name.encode(), "shared": name.encode()})
            assert own.get("shared") in (b"a", b"b", b"c")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, "abc"))
    reader = disk()
    assert all(reader.get(f"{name} {count}") == name.encode() for name in "abc" for count in range(20))


def test_plain_data_comes_back_as_it_was():
    (x, y), (h, e) = symbols("x y"), events("h e")
    root = Algebraic((-2, 0, 1), Fraction(1), Fraction(3, 2))
    answer = ((x + y) * (x + y) > P(h | e), {3: root, frozenset("ab"): None}, -(10**5000), True, "\udc80")
    assert plain.read(plain.written(answer)) == answer


@pytest.mark.parametrize(
    "name", ["os:system", "subprocess:Popen", "symvet.cache.disk:Disk", "symvet.cache.disk:Path", "antigravity:fly", ""]
)
def test_reading_builds_nothing_but_data(name):
    with pytest.raises(ValueError, match="no stored answer"):
        plain.read({name: ["true"]})


def test_keys_tell_apart_all_but_the_names_of_assumptions():
    x, y = symbols("x y")
    parts = [x + y, y + x, x * y, 1, True, "1", None, (1, 2), ((1,), 2), ("1,2",), Assumption("", x > y), x > y]
    assert len(set(map(digest, parts))) == len(parts)
    assert digest(Assumption("line 3", x > y)) == digest(Assumption("line 4", x > y))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not let a variable move the folders")
def test_the_command_uses_the_users_cache_unless_told_not_to(tmp_path):
    (tmp_path / "paper.tex").write_text(r"Expanding, \[ (a + b)^2 = a^2 - 2ab + b^2. \]")
    folders = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "XDG_STATE_HOME": str(tmp_path / "state")}

    def check(*options, off=""):
        command = [sys.executable, "-m", "symvet", "check", "paper.tex", "-j1", *options]
        settings = os.environ | folders | {"SYMVET_NO_CACHE": off}
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True, timeout=300)
        return done.returncode, done.stdout, done.stderr

    cold = check("--no-cache")
    assert cold[0] == 1
    assert check(off="1") == cold
    assert os.listdir(tmp_path) == ["paper.tex"]
    assert check() == cold
    assert os.listdir(tmp_path / "cache" / "symvet") == [FILE]
    assert os.listdir(tmp_path / "state" / "symvet") == ["cache.key"]
