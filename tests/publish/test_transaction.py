"""Replacing files: permissions, kills, full disks and races."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from processes import after, posix_only
from samples import BREWING, prose, site, sitemap_files
from support import BASE, COMMAND, locs, paths, sitemap, snapshot, write


def test_an_unchanged_file_is_not_rewritten_and_gzip_is_reproducible():
    site()
    sitemap("dir", "site", "-z")
    path = Path("site/sitemap.xml.gz")
    data, inode = path.read_bytes(), path.stat().st_ino
    assert data[4:8] == bytes(4)
    assert "unchanged" in sitemap("dir", "site", "-z").stderr
    assert path.stat().st_ino == inode
    assert sitemap_files() == ["sitemap.xml.gz"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_permissions_and_symlinks():
    write(".", {"elsewhere.xml": "precious", "usual": ""})
    (site() / "sitemap.xml").symlink_to("../elsewhere.xml")
    sitemap("dir", "site")
    assert Path("elsewhere.xml").read_text() == "precious"
    assert stat.S_IMODE(Path("site/sitemap.xml").stat().st_mode) == stat.S_IMODE(
        Path("usual").stat().st_mode
    )
    os.mkfifo("pipe")
    assert "regular file" in sitemap("dir", "site", "-o", "pipe", status=1).stderr


def url_list(name, count):
    return write(".", {name: "\n".join(f"{BASE}{name}/{number}" for number in range(count))}) / name


def build(name):
    return "build", name, "-m", "2", "-o", "out/sitemap.xml", "--base-url", BASE


def whole_set():
    return [url for part in paths("out/sitemap.xml") for url in locs(Path("out", part))]


KILLER = """
import os, signal, sys
steps = [0]
def count(event, arguments):
    if event in ("open", "os.rename", "os.remove") and "out" + os.sep in str(arguments[0]):
        steps[0] += 1
        if steps[0] == {step}:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
"""


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("before", "now"), [(8, 3), (3, 6)])
def test_killed_at_every_step(before, now):
    old, new = url_list("old", before), url_list("new", now)
    for step in range(1, 100):
        sitemap(*build(old))
        assert not list(Path("out").glob(".*"))
        code = KILLER.format(step=step) + "from sitemap_ssg.cli import main; main()"
        status = subprocess.run(
            [sys.executable, "-c", code, *map(str, build(new))], capture_output=True
        ).returncode
        assert whole_set()
        assert all(locs(path) for path in Path("out").glob("sitemap*"))
        if status == 0:
            break
    assert step > 10
    assert len(whole_set()) == now


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("before", "now"), [(1, 4), (3, 6), (6, 3), (4, 1)])
def test_the_run_after_a_kill_knows_the_parts_of_a_text_sitemap(before, now):
    flags = "-m", "2", "-o", "out/sitemap.txt", "--base-url", BASE
    killer = KILLER.replace('"open", ', "") + "from sitemap_ssg.cli import main; main()"
    write("out", {"sitemap-9.txt": "Someone else's"})
    for step in range(1, 100):
        sitemap("build", url_list("old", before), *flags)
        command = [sys.executable, "-c", killer.format(step=step), "build", url_list("new", now)]
        status = subprocess.run([*command, *flags], capture_output=True).returncode
        sitemap("build", url_list("next", 3), *flags)
        ends = sorted(name.removeprefix("sitemap-") for name in os.listdir("out"))
        assert ends == ["1.txt", "2.txt", "9.txt", "index.xml"]
        if status == 0:
            break
    assert step > 4


@posix_only
def test_a_full_disk_leaves_the_previous_set():
    sitemap(*build(url_list("old", 5)))
    before = snapshot("out")
    write(".", {"new": "\n".join([BASE + "a", BASE + "b", BASE + "c" * 1500])})
    setup = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    # Under this limit, Python 3.11 would leave cut bytecode files for later tests to trip over.
    said = after(setup, *build("new"), status=1, PYTHONDONTWRITEBYTECODE="1")
    assert "cannot write out/sitemap-2.xml" in said
    assert snapshot("out") == before


@posix_only
def test_two_runs_at_once_do_not_mix():
    lists = [url_list(name, 300) for name in "abc"]
    processes = [subprocess.Popen([*COMMAND, *build(name), "-q"]) for name in lists]
    assert [process.wait(120) for process in processes] == [0, 0, 0]
    assert len(whole_set()) == 300
    assert len({url.split("/")[3] for url in whole_set()}) == 1


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664], ids=oct)
def test_a_replaced_file_keeps_its_mode(mode):
    write("site", {"index.html": prose(BREWING), "sitemap.xml": "old"})
    Path("site/sitemap.xml").chmod(mode)
    sitemap("dir", "site", "--base-url", BASE)
    assert paths("site/sitemap.xml") == [""]
    assert stat.S_IMODE(Path("site/sitemap.xml").stat().st_mode) == mode


PRINT_CHANGED_FILES = """
import os, sys
def show(event, arguments):
    if event in ("os.remove", "os.rename"):
        print(os.path.basename(arguments[0 if event == "os.remove" else 1]))
sys.addaudithook(show)
"""


@pytest.mark.parametrize(
    ("format", "index"),
    [("xml", "sitemap.xml"), ("txt", "sitemap-index.xml"), ("rss", "sitemap-index.xml")],
)
def test_old_parts_go_only_after_their_index(format, index):
    """Or for a moment, and after a kill for good, the index would name files that are gone."""
    command = "build", url_list("urls", 20), "-o", f"out/sitemap.{format}", "--base-url", BASE
    sitemap(*command, "-m", "1")
    parts = paths(Path("out", index))
    changed = after(PRINT_CHANGED_FILES, *command, "-q").split()
    assert len(parts) == 20
    assert changed.index(index) < min(map(changed.index, parts))
    assert os.listdir("out") == [f"sitemap.{format}"]


@posix_only
@pytest.mark.parametrize("is_there", [True, False])
@pytest.mark.parametrize(
    ("flag", "name"), [("-o", "map.xml"), ("--state", "state.txt"), ("--report", "report.json")]
)
def test_a_link_that_the_user_names_is_written_through(flag, name, is_there):
    real = write("kept", {"other": ""}) / name
    if is_there:
        sitemap("dir", site(1), flag, real)
        real.chmod(0o640)
    (write("links", {"other": ""}) / name).symlink_to("../kept/" + name)
    sitemap("dir", site(), flag, "links/" + name)
    assert Path("links", name).is_symlink()
    assert "2.html" in real.read_text()
    assert not is_there or stat.S_IMODE(real.stat().st_mode) == 0o640
    assert sorted(os.listdir("kept")) == sorted([name, "other"])


@posix_only
@pytest.mark.parametrize("target", ["../precious", "../new", "{}"])
@pytest.mark.parametrize("name", ["sitemap.xml", "sitemap-1.xml", "robots.txt", "llms.txt"])
def test_no_other_link_leads_a_write_out_of_the_site(name, target):
    write(".", {"precious": "# Mine"})
    (site() / name).symlink_to(target.format(name))
    flags = "-o site/ -m 2 --force --update-robots --llms-txt --report report.json"
    sitemap("dir", "site", *flags.split())
    assert Path("precious").read_text() == "# Mine"
    assert not Path("new").exists()


@posix_only
def test_a_named_link_to_itself():
    Path("loop.xml").symlink_to("loop.xml")
    assert "cannot write loop.xml" in sitemap("dir", site(), "-o", "loop.xml", status=1).stderr


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give files away")
def test_root_keeps_the_owner_and_is_not_steered_by_a_users_link():
    write(".", {"theirs.xml": "old", "roots.xml": "precious"})
    os.chown("theirs.xml", 33, 34)
    for name in ("theirs.xml", "roots.xml"):
        Path("to-" + name).symlink_to(name)
        os.lchown("to-" + name, 33, 34)
    sitemap("dir", site(), "-o", "to-theirs.xml")
    assert paths("theirs.xml")
    assert (os.stat("theirs.xml").st_uid, os.stat("theirs.xml").st_gid) == (33, 34)
    assert "not theirs" in sitemap("dir", "site", "-o", "to-roots.xml", status=1).stderr
    assert Path("roots.xml").read_text() == "precious"


@posix_only
def test_a_file_that_replaces_a_symlink_does_not_take_its_targets_mode():
    private = write(".", {"private.txt": "mine"}).resolve() / "private.txt"
    private.chmod(0o600)
    Path(site(), "sitemap.xml").symlink_to(private)
    sitemap("dir", "site")
    assert Path("site/sitemap.xml").stat().st_mode == Path("site/0.html").stat().st_mode
    assert private.read_text() == "mine"
