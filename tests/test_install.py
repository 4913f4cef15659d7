"""The real uv takes packages from where pip's settings say. Every server here is on loopback."""

import os
import ssl
import subprocess
import threading
import zipfile
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from urllib.parse import urlsplit

import pytest

from ctm._util.files import ROOT
from ctm.datasets.index import pip_settings

CERTIFICATE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=mirror "
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
)


class Mirror(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.path = urlsplit(self.path).path  # A proxy is sent the whole address.
        super().do_GET()


@pytest.fixture(scope="module")
def mirrors(tmp_path_factory):
    """Three indexes, each with a version of its own, and how to reach them."""
    folder = tmp_path_factory.mktemp("mirrors")
    for version, index in enumerate(["default", "main", "extra"], 1):
        (page := folder / index / "sample").mkdir(parents=True)
        files = {
            "METADATA": f"Metadata-Version: 2.1\nName: sample\nVersion: {version}\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }
        with zipfile.ZipFile(page / f"sample-{version}-py3-none-any.whl", "w") as wheel:
            for name, text in files.items():
                wheel.writestr(f"sample-{version}.dist-info/{name}", text)
    (folder / "cap.txt").write_text("sample<3")
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    secure = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    secure.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    places = {"folder": folder}
    with ExitStack() as stack:
        for scheme in ("http", "https"):
            server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=folder))
            stack.enter_context(server)
            if scheme == "https":
                server.socket = secure.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            places[scheme] = f"{scheme}://127.0.0.1:{server.server_port}"
        yield places


@pytest.fixture
def install(mirrors, monkeypatch):
    """The tool, on a machine with no settings."""
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_", "SSL_")) or name.upper().endswith(("PROXY", "BUNDLE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)  # pip then reads no file at all.
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{mirrors['http']}/default")
    for name, value in {"UV_NO_CACHE": "1", "UV_NO_CONFIG": "1", "UV_HTTP_RETRIES": "0"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.syspath_prepend(ROOT / "tools")
    return import_module("install")


@pytest.mark.parametrize(
    ("variables", "version"),
    [
        ({}, 1),
        ({"PIP_INDEX_URL": "{http}/main", "PIP_TIMEOUT": "60"}, 2),
        ({"PIP_EXTRA_INDEX_URL": "{http}/empty\n{http}/main\n{http}/extra"}, 3),
        ({"PIP_FIND_LINKS": "{folder}/main/sample {folder}/extra/sample"}, 3),
        ({"PIP_EXTRA_INDEX_URL": "{http}/extra", "PIP_CONSTRAINT": "{folder}/cap.txt"}, 1),
        ({"PIP_INDEX_URL": "{https}/main"}, None),
        ({"PIP_INDEX_URL": "{https}/main", "PIP_CERT": "{folder}/cert.pem"}, 2),
        ({"PIP_INDEX_URL": "{https}/main", "REQUESTS_CA_BUNDLE": "{folder}/cert.pem"}, 2),
        ({"PIP_INDEX_URL": "{https}/main", "PIP_TRUSTED_HOST": "127.0.0.1"}, 2),
        # The secure server speaks no plain HTTP, so only the proxy can answer.
        ({"PIP_INDEX_URL": "{plain}/main"}, None),
        ({"PIP_INDEX_URL": "{plain}/main", "PIP_PROXY": "{http}"}, 2),
    ],
)
def test_uv_follows_pips_settings(install, mirrors, tmp_path, variables, version):
    places = mirrors | {"plain": mirrors["https"].replace("https", "http")}
    os.environ.update({name: value.format(**places) for name, value in variables.items()})
    command = [*install.UV, "--target", tmp_path / "site", "sample"]
    run = subprocess.run(command, env=install.uv_environment(pip_settings()), capture_output=True)
    found = [path.name for path in tmp_path.glob("site/*.dist-info")]
    assert found == [f"sample-{version}.dist-info"] * bool(version), run.stderr


@pytest.mark.parametrize("no_index", [False, True])
def test_a_settings_file_reaches_uv_or_leaves_it_all_to_pip(
    install, tmp_path, monkeypatch, no_index
):
    lines = ["[install]", "index-url = file:///mirror", *["no-index = true"] * no_index]
    (tmp_path / "pip.conf").write_text("\n".join(lines))
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    indexes = []  # Of each step: pip installs uv, and uv the rest.

    def call(command, env=None):
        indexes.append(env and env["UV_DEFAULT_INDEX"])
        return 0

    monkeypatch.setattr(subprocess, "call", call)
    assert install.install(["sample"]) != no_index
    assert indexes == ([] if no_index else [None, "file:///mirror"])
