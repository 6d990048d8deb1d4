import os

import pytest

from builder.plan import planner
from builder.util.errors import DiagnosticsError


def load(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / "matrix.yaml").write_text(
        "images:\n- tensorflow: 2.21\n  pip: [six]\n  requirements: main.txt\n"
    )
    return planner.load(folder / "matrix.yaml").images[0]


def test_a_file_is_read_as_pip_reads_it(tmp_path):
    main = "# mine\r\npandas>=2  # why\r\n\r\n-r more.txt\r\ntabulate==0.9.0 \\\r\n  --hash=sha256:"
    main += "0" * 64 + "\r\n"
    image = load(tmp_path, main=main.encode("utf-16"), more='rich; python_version > "3"\n-r main.txt')
    assert image.lock_key[1] == ("pandas>=2", 'rich; python_version > "3"', "six", "tabulate==0.9.0")
    assert [(one.text, one.sha256, one.line) for one in image.packages.hashes] == [
        ("tabulate==0.9.0", ("0" * 64,), 5)
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"six\nsix==1.17.0 --hash=sha256:{'0' * 63}", "is not a SHA-256 hash"),
        (f"six\nsix==1.17.0 --hash=sha512:{'0' * 128}", "is not a SHA-256 hash"),
        (f"six==1.17.0\n  --hash=sha256:{'0' * 64}", "belongs to no package"),
        ("six\n<<<<<<< HEAD\npandas\n=======\nrich\n>>>>>>> main\n", "merge conflict"),
    ],
)
def test_a_hash_that_cannot_be_checked_and_a_merge_conflict_are_named(tmp_path, text, said):
    with pytest.raises(DiagnosticsError) as caught:
        load(tmp_path, main=text)
    (diagnostic,) = caught.value.diagnostics
    assert (diagnostic.line, said in diagnostic.message) == (2, True)


def test_what_cannot_be_locked_is_refused_at_its_own_line(tmp_path):
    with pytest.raises(DiagnosticsError) as caught:
        load(tmp_path, main="six\n-e ./gone\nx @ hg+https://me:s3cret@example.com/x.whl\n-r gone.txt\n")
    assert [(diagnostic.file, diagnostic.line) for diagnostic in caught.value.diagnostics] == [
        (str(tmp_path / "main.txt"), line) for line in (2, 3, 4)
    ]
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(
    ("make", "said"),
    [(os.mkfifo, "not a regular file"), (lambda path: path.symlink_to(path), "symbolic links")],
    ids=["pipe", "loop"],
)
def test_what_is_not_a_file_is_refused(tmp_path, make, said):
    make(tmp_path / "main.txt")
    with pytest.raises(DiagnosticsError, match=rf"matrix\.yaml:4: .*{said}"):
        load(tmp_path)


def test_files_nest_only_so_deep(tmp_path):
    with pytest.raises(DiagnosticsError, match=r"n19\.txt:1: `-r` is nested over 20 deep"):
        load(tmp_path, main="-r n0.txt", **{f"n{n}": f"-r n{n + 1}.txt" for n in range(30)})


@pytest.mark.parametrize(
    "line", ["-r \x1b[2J", "-r " + "a" * 5000, "a" * 9000], ids=["escape", "path", "name"]
)
def test_a_wild_line_makes_a_short_printable_fault(tmp_path, line):
    with pytest.raises(DiagnosticsError) as caught:
        load(tmp_path, main=line)
    (diagnostic,) = caught.value.diagnostics
    assert diagnostic.message.isprintable() and len(diagnostic.message) < 100
