import pytest

from dialogue.rl.files import open_atomically, write_atomically


def test_text_is_utf8_and_folders_are_made(tmp_path):
    write_atomically(tmp_path / "new" / "file", "Nowé\n")
    assert (tmp_path / "new" / "file").read_bytes() == "Nowé\n".encode()


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "file"
    write_atomically(path, b"old")
    with pytest.raises(KeyboardInterrupt), open_atomically(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_links_and_permissions_survive(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_atomically(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
