#!/usr/bin/env python3
"""Run codegloss from this checkout. The first use makes an environment here; nothing is installed elsewhere.

python run.py summarize PATH       any codegloss command; `python run.py --help` lists them
python run.py --test [ARGUMENTS]   the tests; the arguments go to pytest
"""

import contextlib
import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
INSTALL = ["-m", "pip", "install", "--quiet", "--editable"]

# PyPI's PyTorch is the CPU build on macOS and Windows, but on Linux it brings gigabytes of CUDA.
# pip prefers the CPU build of the same version from here.
TORCH_CPU_WHEELS = "https://download.pytorch.org/whl/cpu/torch/"  # unless PIP_FIND_LINKS names another place


def main(arguments):
    wanted = (ROOT / ".python-version").read_text().strip()  # ONNX Runtime has no build for a later one
    if wanted != "{}.{}".format(*sys.version_info):
        python = shutil.which(f"python{wanted}") or stop(f"this needs Python {wanted}, as python{wanted} on the PATH")
        become([python, __file__, *arguments])
    if arguments[:1] == ["--test"]:
        steps = [[*INSTALL, ".[train,meteor,ray,dev]"], ["install_gensim.py"]]
        scripts = prepare(ROOT / ".venv-test", steps, {"PIP_FIND_LINKS": TORCH_CPU_WHEELS})
        os.environ["PATH"] = os.pathsep.join([str(scripts), os.environ.get("PATH", os.defpath)])
        os.chdir(ROOT)
        become([str(scripts / "pytest"), *arguments[1:]])
    else:
        # Not `python -m codegloss`, which would let files in the current folder stand in for our imports.
        become([str(prepare(ROOT / ".venv", [[*INSTALL, "."]], {}) / "codegloss"), *arguments])


def prepare(folder, steps, pip_defaults):
    """Make or update an environment unless it is current, and return the folder of its programs."""
    recipe = repr((str(ROOT), sys.version, steps, (ROOT / "pyproject.toml").read_bytes()))
    fingerprint = hashlib.sha256(recipe.encode()).hexdigest()
    stamp = folder / "installed"
    python = folder / SCRIPTS / ("python.exe" if os.name == "nt" else "python")

    def is_current():
        return python.exists() and stamp.exists() and stamp.read_text() == fingerprint

    if not is_current():
        folder.mkdir(exist_ok=True)
        with locked(folder / "install.lock"):
            if not is_current():  # another run may have finished while this one waited
                print(f"codegloss: setting up {folder}; later runs skip this", file=sys.stderr)
                stamp.unlink(missing_ok=True)
                for link in python.parent.glob("python*"):  # venv would keep those to an older Python
                    link.unlink()
                step([sys.executable, "-I", "-m", "venv", str(folder)], {})
                for arguments in steps:
                    step([str(python), "-I", *arguments], pip_defaults)
                stamp.write_text(fingerprint)
    return folder / SCRIPTS


@contextlib.contextmanager
def locked(path):
    """Hold a lock that ends with the process. SQLite's is the one portable lock in the standard library."""
    with contextlib.closing(sqlite3.connect(path, timeout=3600)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        yield


def step(command, defaults):
    """Run a step of the setup, away from the standard input and output that belong to the user's command."""
    environment = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", **defaults, **os.environ}
    if subprocess.call(command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        stop(f"`{' '.join(command[2:])}` failed for the reason above; run the command again once that is mended")


def become(command):
    """Hand over to a program, so that its signals and exit code are the ones the caller sees."""
    if os.name != "nt":
        os.execv(command[0], command)
    sys.exit(subprocess.call(command))


def stop(cause):
    print(f"codegloss: {cause}", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, sqlite3.Error) as error:
        stop(f"cannot set up or start the environment in {ROOT}: {error}")
