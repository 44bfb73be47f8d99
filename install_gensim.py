#!/usr/bin/env python3
"""Install gensim into the environment that runs this script. Training topic models needs it, and this a C++ compiler.

gensim 4.4.0 has no wheel for Python 3.14, and the C files in its source archive were generated for older Pythons.
Without them, its own build generates new ones.
"""

import hashlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASE = "gensim-4.4.0"
SHA256 = "a3f5b626da5518e79a479140361c663089fe7998df8ba52d56e1ded71ac5bdf5"


def pip(*arguments):
    if subprocess.call([sys.executable, "-I", "-m", "pip", "--quiet", *arguments]):
        sys.exit(f"cannot {arguments[0]} gensim, for the reason above")


with tempfile.TemporaryDirectory() as folder:
    pip("download", "--no-deps", "--no-binary=gensim", f"--dest={folder}", RELEASE.replace("-", "=="))
    archive, source = Path(folder, f"{RELEASE}.tar.gz"), Path(folder, RELEASE)
    if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{archive.name} is not the published one")
    with tarfile.open(archive) as tar:
        tar.extractall(folder)
    for generated in [*source.glob("gensim/**/*.c"), *source.glob("gensim/**/*.cpp")]:
        generated.unlink()
    # The archive lacks this module's source. gensim imports it, but only for edit distances, which we never ask for.
    (source / "gensim/similarities/fastss.pyx").write_text("FastSS = editdist = None\n")
    pip("install", str(source))
