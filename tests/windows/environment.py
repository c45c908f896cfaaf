"""Windows Python under Wine, in `.windows`. `python -m tests.windows.environment` builds it, or brings it up to date.

Python comes from conda-forge and the libraries are PyPI's wheels for Windows. Both are fetched again only when the
dependencies change. BZZZ itself is copied from the working tree each time.
"""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / ".windows"
PYTHON = FOLDER / "python"
SITE_PACKAGES = PYTHON / "Lib" / "site-packages"
PYTHON_VERSION = "3.13"

_EXTRAS = ("lab", "postgres")
# pip reads markers for the system that it runs on, so it misses what our libraries need only on Windows.
_WINDOWS_ONLY = ("colorama", "tzdata")
_MARKERS = {
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "os_name": "nt",
    "python_version": PYTHON_VERSION,
}
_DEBIAN_PACKAGES = {
    "wine": "wine wine64",
    "ld": "binutils",
    "firefox-esr": "firefox-esr",
    "WebKitWebDriver": "webkit2gtk-driver",
    "Xvfb": "xvfb",
}
# The ports below 1024 stand in for those that Hyper-V reserves, so root is to be denied them too.
_WINE = ["wine"] if os.geteuid() else ["setpriv", "--bounding-set", "-net_bind_service", "wine"]


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def variables() -> dict[str, str]:
    """Nothing is inherited that a Windows user would not have, such as PYTHONUTF8."""
    return {name: os.environ[name] for name in ("PATH", "HOME", "USER") if name in os.environ} | {
        "LC_ALL": "C.UTF-8",  # how Wine reads this system's file names
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d;winemenubuilder.exe=d;mscoree=;mshtml=",
        "WINEPATH": f"{windows_path(PYTHON)};{windows_path(PYTHON / 'Library' / 'bin')}",
    }


def python(*arguments: object) -> list[str]:
    words = (windows_path(each) if isinstance(each, Path) else str(each) for each in arguments)
    return [*_WINE, str(PYTHON / "python.exe"), *words]


def _missing_programs() -> list[str]:
    advice = []
    if packages := [package for program, package in _DEBIAN_PACKAGES.items() if not shutil.which(program)]:
        advice.append(f"On Debian: apt-get install {' '.join(packages)}")
    if not shutil.which("micromamba"):
        advice.append("micromamba, which fetches Python for Windows: see https://mamba.readthedocs.io")
    return advice


def _requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = project["dependencies"] + [each for extra in _EXTRAS for each in project["optional-dependencies"][extra]]
    wanted = [each for each in map(Requirement, listed) if not each.marker or each.marker.evaluate(_MARKERS)]
    return [*(str(each).partition(";")[0] for each in wanted), *_WINDOWS_ONLY]


def _install_python(requirements: list[str]) -> None:
    shutil.rmtree(PYTHON, ignore_errors=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(PYTHON), "--platform", "win-64"]
    create += ["--override-channels", "--channel", "conda-forge", f"python={PYTHON_VERSION}"]
    subprocess.run(create, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"}, check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", str(SITE_PACKAGES)]
    install += ["--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary", ":all:"]
    subprocess.run([*install, *requirements], check=True)
    # pydantic-core needs this library, which Wine 8 lacks.
    exports = PYTHON / "bcryptprimitives.def"
    exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    subprocess.run(
        ["ld", "-m", "i386pep", "--shared", "-e", "0", exports, "-o", exports.with_suffix(".dll")], check=True
    )
    # Wine's WMI is incomplete, and Python does without.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()


def _create_prefix() -> None:
    for command in ([*_WINE, "wineboot", "--init"], [*_WINE, "winecfg", "-v", "win10"]):
        subprocess.run(command, env=variables(), stdin=subprocess.DEVNULL, check=True)


def main() -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("The Windows tests run under Wine, on Linux for x86-64.")
    if advice := _missing_programs():
        sys.exit("\n  ".join(["The Windows tests need programs that are not installed.", *advice]))
    requirements, stamp = _requirements(), FOLDER / "installed.txt"
    wanted = "\n".join([f"python=={PYTHON_VERSION}", *requirements])
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing Python {PYTHON_VERSION} for Windows in {FOLDER.name}", flush=True)
        FOLDER.mkdir(exist_ok=True)
        stamp.unlink(missing_ok=True)
        _install_python(requirements)
        _create_prefix()
        stamp.write_text(wanted)
    # The copies keep their dates, so the compile cache, which is in the prefix, stays valid.
    shutil.rmtree(SITE_PACKAGES / "bzzz", ignore_errors=True)
    shutil.copytree(ROOT / "src" / "bzzz", SITE_PACKAGES / "bzzz", ignore=shutil.ignore_patterns("__pycache__"))


if __name__ == "__main__":
    main()
