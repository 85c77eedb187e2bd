"""Folders, lists, pipes, and names as people give them."""

import locale
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from abi import Reader, Refusal, copy, noise, run, same, write
from PIL import Image

NAMES = ["-1.png", "p2.PNG", "P9 é.tif", "p010.bmp", "p11.jpg", "scan"]  # in natural order


@pytest.fixture
def paths() -> list[str]:
    os.makedirs("in/inner.tif")
    for i, name in enumerate(NAMES):
        Image.new("L", (9, 8), 10 * i).save(f"in/{name}", None if "." in name else "PNG")
    for name in [".DS_Store", "._p2.PNG", "Thumbs.db", "notes.txt"]:
        Path("in", name).write_bytes(b"\0\5\26\7")
    return [f"in/{name}" for name in NAMES]


def test_a_folder_is_its_images_in_natural_order(paths: list[str]) -> None:
    reader = Reader("in")
    assert reader.paths() == paths and reader.pages()[:, 0, 0].tolist() == [0, 10, 20, 30, 40, 50]


def test_a_damaged_slice_does_not_go_unnoticed(paths: list[str]) -> None:
    Path(paths[2]).write_bytes(b"")
    run("canny", "in", "out.tif", status=1, says="P9 é.tif: the file is empty")
    assert os.listdir() == ["in"]


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n \r\n"), ("utf-8", "\r"), ("utf-8", " \n\t")],
)
def test_lists_as_editors_save_them(paths: list[str], encoding: str, ending: str) -> None:
    Path("list").write_bytes(ending.join(["", *reversed(paths), "in"]).encode(encoding))
    assert Reader("list", follow_lists=True).paths() == paths[::-1] + paths
    with pytest.raises(Refusal, match="list: is not a TIFF"):
        Reader("list")


def test_quotes_and_spaces_around_a_listed_name_count_only_if_a_file_has_them(paths: list[str]) -> None:
    shutil.copy("in/scan", "in/scan ")
    Path("list").write_text('"in/P9 é.tif"\nin/scan \n', encoding="utf-8")
    assert Reader("list", follow_lists=True).paths() == ["in/P9 é.tif", "in/scan "]


def test_a_list_may_name_files_beside_it(paths: list[str]) -> None:
    Path("in/list.txt").write_text("scan\ngone.png\n")
    reader = Reader("in/list.txt", follow_lists=True)
    assert reader.page(0)[0, 0] == 50
    with pytest.raises(Refusal, match="gone.png: cannot be opened"):
        reader.page(1)


def test_a_folder_keeps_its_names(paths: list[str]) -> None:
    copy("in", "out/")
    assert Reader("out").paths() == [
        f"out/{name}" for name in ["-1.png", "p2.PNG", "P9 é.tif", "p010.bmp.tif", "p11.png", "scan.tif"]
    ]
    assert same(Reader("out").pages(), Reader("in").pages()) and sorted(os.listdir()) == ["in", "out"]


def test_a_folder_in_place_keeps_its_permissions() -> None:
    write("in/", noise(2, 8, 9))
    os.chmod("in/0001.tif", 0o600)
    copy("in", "in")
    assert sorted(os.listdir("in")) == ["0000.tif", "0001.tif"]
    assert os.stat("in/0001.tif").st_mode & 0o777 == 0o600


def test_a_link_to_a_file_that_is_yet_to_come_is_written_through() -> None:
    write("a.tif", noise(1, 8, 9))
    for name in ["b.tif", "b.csv"]:
        os.symlink(f"real-{name}", name)
    run("canny", "a.tif", "b.tif", "--points", "b.csv")
    assert Path("real-b.tif").exists() and Path("real-b.csv").exists()


def test_inputs_that_would_share_a_name_are_refused(paths: list[str]) -> None:
    shutil.copy(paths[0], "in/p11.png")
    run("canny", "in", "out/", status=2, says="would both be written to out/p11.png")
    run("canny", "in", "--out-dir", "out", status=2, says="would both be written to out/p11.png")
    assert os.listdir() == ["in"]


def test_a_stack_becomes_numbered_slices() -> None:
    np.save("cells.npy", pages := noise(12, 8, 9, dtype="f4"))
    copy("cells.npy", "out/")
    assert sorted(os.listdir("out")) == [f"cells_{i:04}.tif" for i in range(12)]
    assert same(tifffile.imread("out/cells_0011.tif"), pages[11])


def test_out_dir_takes_folders_and_lists(paths: list[str]) -> None:
    write("more.npy", noise(2, 8, 9))
    Path("list").write_text("more.npy\n")
    run("canny", "in", "list", "--out-dir", "out", "--shard", "0/2", says="4 files")
    run("canny", "in", "list", "--out-dir", "out", "--skip-existing", says="3 files (4 more skipped)")
    assert np.load("out/more.npy").shape == (2, 8, 9)


def test_standard_input_may_be_an_image_or_a_list(paths: list[str]) -> None:
    write("a.tif", noise(3, 200, 300))
    run("canny", "a.tif", "b.tif")
    run("canny", "-", "c.tif", stdin=Path("a.tif").read_bytes())
    assert same(tifffile.imread("c.tif"), tifffile.imread("b.tif"))
    run("canny", "-", "d.tif", stdin="\n".join(paths).encode())
    assert len(Reader("d.tif")) == len(paths)
    run("canny", "-", "e.tif", status=1, says="standard input: the file is empty")
    run("canny", "-", "e.tif", stdin=b"YUV4MPEG2 W2 H2\n", status=1, says="is Y4M video")


def test_a_decimal_comma_changes_nothing(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("the sources of locales are not installed")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "comma"], check=True)
    metadata = {"axes": "ZYX", "spacing": 2.5, "unit": "um"}
    tifffile.imwrite("a.tif", noise(5, 8, 9), imagej=True, metadata=metadata)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        assert locale.str(2.5) == "2,5"
        copy("a.tif", "b/")
        copy("b", "c.tif")
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
    assert "spacing=2.5" in tifffile.tiffcomment("c.tif")


def test_no_image_in_a_folder_is_passed_over() -> None:
    os.mkdir("in")
    for name in ["1.gif", "2.AVIF"]:
        Image.new("RGB", (16, 16)).save(f"in/{name}")
    for name, contents in [("3.jxl", b"?"), ("4.HEIC", b""), ("5", b"8BPS\0\1")]:
        Path("in", name).write_bytes(contents)
    reader = Reader("in")
    assert len(reader) == 5 and reader.page(0).shape == reader.page(1).shape == (16, 16, 3)
    for page, cause in [(2, "3.jxl: is not a TIFF"), (3, "4.HEIC: the file is empty"), (4, "Photoshop")]:
        with pytest.raises(Refusal, match=cause):
            reader.page(page)


@pytest.mark.usefixtures("paths")
@pytest.mark.parametrize("output", [["out.tif"], ["--out-dir", "out"]])
def test_subfolders_that_are_left_out_are_mentioned(output: list[str]) -> None:
    os.mkdir("in/.hidden")
    run("canny", "in", *output, says="warning: in: the folders within it are left out: inner.tif;")
