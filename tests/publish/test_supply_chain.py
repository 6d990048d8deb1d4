"""The real oras, cosign, grype and trivy, on what the tool publishes."""

import contextlib
import json
import os
import socket
import sqlite3
import subprocess
from pathlib import Path

import pytest

from builder.engine.inventory import Inventory
from builder.publish import retag
from builder.registry import artifact as artifacts
from builder.registry import listing, sbom
from builder.registry.client import OCI_INDEX, Manifest
from builder.util.errors import BadInputError
from tests.support import programs, records, workflows

pytestmark = [pytest.mark.slow, pytest.mark.indexes]

STATUS = b"""\
Package: libssl3
Status: install ok installed
Source: openssl
Version: 3.0.15-1

Package: bsdutils
Status: install ok installed
Source: util-linux (2.38.1-5)
Version: 1:2.38.1-5

Package: bash
Status: install ok installed
Version: 5.2.15-2
"""


@pytest.fixture
def env(tmp_path):
    """Whatever is not for loopback goes to a proxy that nobody serves, so no public host is contacted."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield proxies | {"NO_PROXY": "127.0.0.1", "HOME": str(tmp_path), "PATH": os.environ["PATH"]}


@pytest.fixture
def tool(env, tmp_path):
    def run(name, *arguments):
        done = subprocess.run(
            [programs.conda(name), *arguments], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(params=["fallback tag", "referrers API"])
def either(request, registry, proxy):
    """Debian's registry lacks the referrers API, so the proxy stands in for one that has it."""
    referrers = {}

    def with_api(method, path, _headers, body):
        last = path.rpartition("/")[2]
        if "/referrers/" in path:
            rows = [row for subject, row in referrers.values() if subject == last]
            index = {"schemaVersion": 2, "mediaType": OCI_INDEX, "manifests": rows}
            return 200, json.dumps(index).encode(), {"Content-Type": OCI_INDEX}
        if method == "DELETE":
            referrers.pop(last, None)
        if method == "PUT" and "/manifests/" in path and "subject" in (content := json.loads(body)):
            row = Manifest(body, content["mediaType"]).descriptor
            row |= {key: content.get(key) for key in ("artifactType", "annotations")}
            referrers[row["digest"]] = content["subject"]["digest"], row
        return None

    if request.param == "referrers API":
        proxy.inspect = with_api
    return registry


def test_oras_discovers_the_sbom_and_only_the_current_record(either, tool, tmp_path):
    record = records.publish(either, sbom=b'{"bomFormat": "CycloneDX"}')
    assert (either.referrers(record.digest) is None) == (record.digest.replace(":", "-") in either.tags())
    (tmp_path / "note.txt").write_text("another tool's")
    tool(
        "oras", "attach", "--plain-http", "--artifact-type", "text/plain", f"{either.name}:latest", "note.txt"
    )
    artifacts.write(either, artifacts.read(either, record.digest).changed(status="failed"))

    found = json.loads(tool("oras", "discover", "--plain-http", "--format", "json", f"{either.name}:latest"))
    assert len(found["manifests"]) == 3
    for row in found["manifests"]:
        tool("oras", "pull", "--plain-http", "--output", "out", f"{either.name}@{row['digest']}")
    assert {file.name for file in (tmp_path / "out").iterdir()} == {
        "note.txt",
        "record.json",
        "sbom.cdx.json",
    }
    assert json.loads((tmp_path / "out/record.json").read_text())["status"] == "failed"


def test_the_workflow_signs_each_image_once_and_no_command_is_confused(either, tool, env, tmp_path):
    old, new = records.publish(either), records.publish(either)
    env |= {"COSIGN_PASSWORD": "secret", "RUNNER_TEMP": str(tmp_path)}
    env["PATH"] += f":{Path(programs.conda('cosign')).parent}"
    tool("cosign", "generate-key-pair")
    (tmp_path / "report.json").write_text(json.dumps({"images": [{"digest": None}, {"digest": new.digest}]}))
    workflow = workflows.load("nightly.yml")
    steps = workflow["jobs"]["images"]["steps"]
    steps[:] = [step for step in steps if step.get("name") == "Sign the published images"]
    context = {
        "matrix.repository": either.name,
        "secrets.COSIGN_PRIVATE_KEY": (tmp_path / "cosign.key").read_text(),
        "secrets.COSIGN_PASSWORD": "secret",
    }
    before = listing.images(either)
    for _ in range(2):
        workflows.run_job(workflow, "images", tmp_path, context, env)
    key = ("--key", "cosign.key", "--use-signing-config=false", "--tlog-upload=false")
    tool("cosign", "sign", "--yes", *key, "--new-bundle-format=false", f"{either.name}@{old.digest}")
    assert listing.images(either) == before
    with pytest.raises(BadInputError, match="not a moving tag"):
        retag.roll_back(either, f"{old.digest.replace(':', '-')}.sig", new.tag)

    assert retag.roll_back(either, "latest", None)[1] == old
    verified = tool(
        "cosign", "verify", "--key", "cosign.pub", "--insecure-ignore-tlog", f"{either.name}:{new.tag}"
    )
    assert len(json.loads(verified)) == 1, "one signature, which outlived the record's rewrite"


@pytest.fixture
def document(tmp_path):
    inventory = Inventory(
        os_release='ID=debian\nVERSION_ID="12"',
        dpkg_status=STATUS,
        python=(("numpy", "2.1.0"),),
        conda=(),
        nvidia=(),
    )
    (tmp_path / "sbom.json").write_bytes(sbom.document(records.record(), inventory, {}, {"cuda": "12.5"}))
    return "sbom.json"


def test_trivy_finds_the_distribution_and_the_source_packages(tool, document):
    offline = ("--scanners", "license", "--skip-db-update", "--skip-version-check", "--disable-telemetry")
    found = json.loads(tool("trivy", "sbom", *offline, "--list-all-pkgs", "--format", "json", document))
    packages = [package for result in found["Results"] for package in result.get("Packages", ())]
    assert found["Metadata"]["OS"] == {"Family": "debian", "Name": "12"}
    assert {p["Name"]: (p.get("SrcName"), p.get("SrcVersion")) for p in packages} == {
        "libssl3": ("openssl", "3.0.15-1"),
        "bsdutils": ("util-linux", "2.38.1-5"),
        "bash": ("bash", "5.2.15-2"),
        "numpy": (None, None),
    }


def test_grype_matches_advisories_by_source_package(tool, env, document, tmp_path):
    """A database of made-up advisories stands in for grype's own."""
    env |= {"GRYPE_DB_CACHE_DIR": f"{tmp_path}/db"}
    switches = ("DB_AUTO_UPDATE", "CHECK_FOR_APP_UPDATE", "DB_VALIDATE_AGE", "DB_VALIDATE_BY_HASH_ON_START")
    env |= {f"GRYPE_{name}": "false" for name in switches}
    with contextlib.closing(sqlite3.connect(tmp_path / "vulnerability.db")) as db, db:
        db.execute(
            "create table db_metadata(build_timestamp datetime, model integer, revision integer, addition integer)"
        )
        db.execute("insert into db_metadata values('2026-01-01 00:00:00+00:00', 6, 1, 4)")
    tool("grype", "db", "import", "vulnerability.db")  # this adds the other tables
    advisories = [
        ("deb", "openssl", "3.0.16-1"),
        ("deb", "util-linux", "2.39-1"),  # the binary package's epoch must not hide this
        ("deb", "bash", "5.2.15-1"),  # already fixed
        ("python", "numpy", "2.2"),
    ]
    with contextlib.closing(sqlite3.connect(tmp_path / "db/6/vulnerability.db")) as db, db:

        def add(table, **row):
            marks = ", ".join("?" * len(row))
            return db.execute(
                f"insert into {table}({', '.join(row)}) values({marks})", [*row.values()]
            ).lastrowid

        add("providers", id="debian")
        debian = add(
            "operating_systems",
            name="debian",
            release_id="debian",
            major_version="12",
            minor_version="",
            channel="",
        )
        for kind, name, fixed in advisories:
            about = add("blobs", value=json.dumps({"id": f"TEST-{name}"}))
            versions = {"ranges": [{"version": {"type": kind, "constraint": f"< {fixed}"}}]}
            add(
                "affected_package_handles",
                vulnerability_id=add(
                    "vulnerability_handles",
                    name=f"TEST-{name}",
                    status="active",
                    provider_id="debian",
                    blob_id=about,
                ),
                operating_system_id=debian if kind == "deb" else None,
                package_id=add("packages", ecosystem=kind, name=name),
                blob_id=add("blobs", value=json.dumps(versions)),
            )
    matches = json.loads(tool("grype", f"sbom:{document}", "--output", "json"))["matches"]
    assert {match["artifact"]["name"]: match["vulnerability"]["id"] for match in matches} == {
        "libssl3": "TEST-openssl",
        "bsdutils": "TEST-util-linux",
        "numpy": "TEST-numpy",
    }
