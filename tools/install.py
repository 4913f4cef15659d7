"""Install into this Python's environment with uv, from wherever pip is set to install.

uv is several times as fast as pip, but reads none of pip's settings, so they are passed on to it.
The arguments are those of `pip install`. This runs before the project's dependencies are there.
"""

import os
import runpy
import subprocess
import sys
from pathlib import Path

INDEX = Path(__file__).resolve().parents[1] / "ctm" / "datasets" / "index.py"
PIP = [sys.executable, "-m", "pip", "install", "--quiet"]
UV = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
UV_NAMES = {
    "index-url": ["UV_DEFAULT_INDEX"],
    "extra-index-url": ["UV_INDEX"],
    "find-links": ["UV_FIND_LINKS"],
    "constraint": ["UV_CONSTRAINT"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY"],
    "timeout": ["UV_HTTP_TIMEOUT"],
    "default-timeout": ["UV_HTTP_TIMEOUT"],
}
# These limit what may be installed, or whence, and uv must not pass over them.
PIP_ONLY = {
    "no-index",
    "require-hashes",
    "only-binary",
    "no-binary",
    "uploaded-prior-to",
    "keyring-provider",
}
# What the server and the first notebook load. Compiling the rest would outlast the install.
FIRST_IMPORTS = [
    "jupyterlab.labapp, ipykernel.kernelapp, ipykernel.debugger, plotly.express, pypi_simple",
    "ctm.cli, ctm.widgets, pooch, scipy.cluster.hierarchy, sklearn.decomposition, sklearn.manifold",
]


def uv_environment(settings: dict[str, str]) -> dict[str, str]:
    """Give the environment in which uv does as pip would, with these settings."""
    # pip takes the best version on any index, and trusts the system's certificates.
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "1", **os.environ}
    for name in settings.keys() & UV_NAMES.keys():
        parts = settings[name].split("\n" if "cert" in name else None)
        value = ("," if name == "find-links" else " ").join(map(os.path.expanduser, parts))
        variables |= dict.fromkeys(UV_NAMES[name], value)
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE"):
        variables["SSL_CERT_FILE"] = bundle  # In pip too, these outrank `cert`.
    return variables


def install(arguments: list[str]) -> bool:
    """Install with uv, and tell whether that could be done."""
    settings = runpy.run_path(str(INDEX))["pip_settings"]()
    return (
        PIP_ONLY.isdisjoint(settings)
        and subprocess.call([*PIP, "uv"]) == 0
        and subprocess.call([*UV, *arguments], env=uv_environment(settings)) == 0
    )


def compile_first_imports() -> None:
    """Leave bytecode for a quick first start, as pip does and uv does not."""
    writing = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYDEVD_DISABLE_FILE_VALIDATION": "1"}
    commands = [[sys.executable, "-c", f"import {names}"] for names in FIRST_IMPORTS]
    for process in [subprocess.Popen(command, env=writing) for command in commands]:
        process.wait()


if __name__ == "__main__":
    if install(sys.argv[1:]):
        compile_first_imports()
    else:
        print("Installing with pip, which takes a minute or two.", flush=True)
        sys.exit(subprocess.call([*PIP, *sys.argv[1:]]))
