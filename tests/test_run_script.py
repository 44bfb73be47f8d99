"""`run.py`, around a project that installs without a network."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
WHEEL = "codegloss-1-py3-none-any.whl"
BACKEND = f"import shutil\ndef build_editable(out, *_, **__):\n    shutil.copy({WHEEL!r}, out)\n    return {WHEEL!r}\n"
CONTENTS = {
    "echo.py": "import os, sys\ndef main():\n    print(os.getcwd(), sys.argv[1:], sys.stdin.read())\n    return 7\n",
    "codegloss-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: codegloss\nVersion: 1\n",
    "codegloss-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "codegloss-1.dist-info/entry_points.txt": "[console_scripts]\ncodegloss = echo:main\n",
    "codegloss-1.dist-info/RECORD": "",
}


def test_it_installs_once_and_passes_on_the_folder_arguments_streams_and_exit_code(tmp_path):
    checkout, elsewhere = tmp_path / "a checkout", tmp_path / "elsewhere"
    checkout.mkdir()
    elsewhere.mkdir()
    for name in ("run.py", ".python-version"):
        shutil.copy(Path(__file__).parents[1] / name, checkout)
    (checkout / "pyproject.toml").write_text(PYPROJECT)
    (checkout / "backend.py").write_text(BACKEND)
    with zipfile.ZipFile(checkout / WHEEL, "w") as wheel:
        for name, text in CONTENTS.items():
            wheel.writestr(name, text)
    for module in ("echo", "pip", "venv"):
        (elsewhere / f"{module}.py").write_text("raise SystemExit('the user\\'s code was run')")

    command = [sys.executable, checkout / "run.py", "summarize", "a b"]
    first, second = (subprocess.run(command, cwd=elsewhere, input="in", capture_output=True, text=True) for _ in "12")
    for result in (first, second):
        assert (result.returncode, result.stdout) == (7, f"{elsewhere} ['summarize', 'a b'] in\n")
    assert "setting up" in first.stderr and not second.stderr
