"""Find an archive on the package index that pip is set to use.

tools/install.py loads this file alone, before anything is installed.
"""

import os
import re
import subprocess
import sys
from ast import literal_eval
from contextlib import suppress
from urllib.parse import unquote_to_bytes, urlsplit

Login = tuple[bytes, bytes] | None


def pip_settings() -> dict[str, str]:
    """Give pip's settings by their names, such as "index-url". Without pip, only its variables."""
    listed, loud = "", os.environ | {"PIP_QUIET": "0"}
    with suppress(OSError, subprocess.TimeoutExpired):
        command = [sys.executable, "-P", "-m", "pip", "config", "list"]
        answer = subprocess.run(command, capture_output=True, env=loud, timeout=30)
        listed = answer.stdout.decode(errors="replace")
    found = [
        (name, literal_eval(value))
        for section in ("global", "download", "install")  # The last wins.
        for name, value in re.findall(rf"^{section}\.(\S+?)=(['\"].*['\"])\r?$", listed, re.M)
    ]
    variables = (name for name in os.environ if name.startswith("PIP_"))
    found += [(name[4:].lower().replace("_", "-"), os.environ[name]) for name in variables]
    return {name: value.strip() for name, value in found if value.strip()}


def indexes() -> list[str]:
    """List pip's index, then its extra ones."""
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    settings = pip_settings()
    first = settings.get("index-url", PYPI_SIMPLE_ENDPOINT)
    return [first, *settings.get("extra-index-url", "").split()]


def find_archive(project: str, archive: str, timeout: tuple[float, float]) -> tuple[str, Login]:
    """Give the archive's address, and the index's login if the archive is on the same host."""
    from pypi_simple import PyPISimple

    failures = []
    for index in indexes():
        try:
            parts = urlsplit(index)
            bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
            user, password = map(unquote_to_bytes, (parts.username or "", parts.password or ""))
            login = (user, password) if user or password else None
            with PyPISimple(bare, login) as client:
                for package in client.get_project_page(project, timeout=timeout).packages:
                    if package.filename == archive:
                        elsewhere = client.s.should_strip_auth(bare, package.url)
                        return package.url, None if elsewhere else login
            failures.append(f"{host(index)}: not listed")
        except Exception as error:  # pypi-simple's errors have no common base.
            failures.append(f"{host(index)}: {reason(error)}")
    raise OSError(f"{archive} on the package index at {'; '.join(failures)}")


def host(url: str) -> str:
    """Give only the host of an address. Any other part may hold a password or a token."""
    return re.split(r"[/?#]", url.rpartition("@")[2].split("://", 1)[-1])[0]


def reason(error: Exception) -> str:
    """Say what went wrong without the error's own text, which repeats the address."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the server answered {status}" + " (wrong or no password)" * (status == 401)
    return f"failed ({type(error).__name__})"
