import os

import pytest

from symvet.document.errors import InputError
from symvet.write.files import stale, stamped, write_files

OLD, NEW = stamped(b"old\ntext\n"), stamped(b"new\ntext\n")


@pytest.mark.parametrize("content", [OLD, OLD.replace(b"\n", b"\r\n")])
def test_a_generated_file_is_replaced(tmp_path, content):
    path = tmp_path / "a.tex"
    path.write_bytes(content)
    assert (stale({path: OLD}), stale({path: NEW})) == ([], [path])
    write_files({path: NEW})
    assert path.read_bytes() == NEW


@pytest.mark.parametrize("content", [b"my paper\n", b"", OLD + b"my note\n", b"my note\n" + OLD])
def test_other_work_stops_all_writing_unless_forced(tmp_path, content):
    files = {tmp_path / "a.tex": NEW, tmp_path / "b.tex": NEW}
    (tmp_path / "b.tex").write_bytes(content)
    with pytest.raises(InputError, match=r"b\.tex .* --force"):
        write_files(files)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"b.tex": content}
    write_files(files, force=True)
    assert stale(files) == []


def test_a_failure_leaves_the_old_files_and_no_litter(tmp_path):
    (tmp_path / "a.tex").write_bytes(OLD)
    with pytest.raises(InputError, match="cannot write"):
        write_files({tmp_path / "a.tex": NEW, tmp_path / "a.tex" / "b.tex": NEW})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.tex": OLD}


def test_a_link_and_a_mode_are_kept(tmp_path):
    target, link = tmp_path / "target.tex", tmp_path / "link.tex"
    target.write_bytes(OLD)
    target.chmod(0o640)
    link.symlink_to(target)
    write_files({link: NEW})
    assert (link.is_symlink(), target.read_bytes(), os.stat(target).st_mode & 0o777) == (True, NEW, 0o640)
