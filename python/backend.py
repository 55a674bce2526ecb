"""How pip builds the package: CMake does the work, and this packs what it installs.

It needs nothing from a package index, so an install also works on a cluster that has none. The environment may set
CMAKE_ARGS, and CMAKE_BUILD_PARALLEL_LEVEL.
"""
import base64
import hashlib
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Dict, List

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(tilebound VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"tilebound-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.1
Name: tilebound
Version: {VERSION}
Summary: Cost model and mapper for tensor accelerators
License: Apache-2.0
Requires-Python: >=3.9
Provides-Extra: pandas
Requires-Dist: pandas; extra == "pandas"
Provides-Extra: dask
Requires-Dist: distributed; extra == "dask"
Description-Content-Type: text/markdown

{(ROOT / "README.md").read_text(encoding="utf-8")}"""
PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
TAG = f"{PYTHON}-{PYTHON}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"


def get_requires_for_build_wheel(config_settings: object = None) -> List[str]:
    """The system's pybind11 serves the Pythons that every version from 2.10 on knows. Conda's serves its own."""
    usable = sys.version_info < (3, 12) and Path("/usr/include/pybind11").is_dir()
    usable = usable or (Path(sys.prefix, "conda-meta").is_dir() and Path(sys.prefix, "include/pybind11").is_dir())
    return [] if usable else ["pybind11>=2.13"]


get_requires_for_build_editable = get_requires_for_build_wheel


def cmake(*arguments: str) -> None:
    if not shutil.which("cmake"):
        sys.exit("tilebound: building needs CMake and the C++ libraries that docs/install.md lists")
    if subprocess.run(["cmake", *arguments], check=False).returncode != 0:
        sys.exit("tilebound: the build failed; docs/install.md lists the libraries that it needs")


def compile_in(build: Path) -> None:
    options = ["-DTILEBOUND_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"]
    if get_requires_for_build_wheel():
        options.append(f"-Dpybind11_DIR={importlib.import_module('pybind11').get_cmake_dir()}")
    if shutil.which("ninja"):
        options.append("-GNinja")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    cmake("-S", str(ROOT), "-B", str(build), *options, *shlex.split(os.environ.get("CMAKE_ARGS", "")))
    cmake("--build", str(build), "--parallel", jobs, "--target", "_core", "tilebound_program")


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def pack(files: Dict[str, bytes], wheel_directory: str) -> str:
    info = f"{NAME}.dist-info"
    for name in ("LICENSE", "NOTICE"):
        files[f"{info}/{name}"] = (ROOT / name).read_bytes()
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: tilebound\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    record = [f"{name},sha256={digest(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()
    wheel = f"{NAME}-{TAG}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    build = ROOT / "build-wheel"
    shutil.rmtree(build, ignore_errors=True)
    compile_in(build)
    with tempfile.TemporaryDirectory() as prefix:
        cmake("--install", str(build), "--component", "wheel", "--strip", "--prefix", prefix)
        files = {path.relative_to(prefix).as_posix(): path.read_bytes()
                 for path in sorted(Path(prefix).rglob("*")) if path.is_file()}
    shutil.rmtree(build)
    return pack(files, wheel_directory)


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """The package and the command stay in a build folder, which the next install brings up to date."""
    build = ROOT / "build-editable"
    compile_in(build)
    command = f'#!/bin/sh\nexec {shlex.quote(str(build / "bin" / "tilebound"))} "$@"\n'
    return pack({"tilebound.pth": os.fsencode(build / "python") + b"\n",
                 f"{NAME}.data/scripts/tilebound": os.fsencode(command)}, wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    parts = ["CMakeLists.txt", "LICENSE", "NOTICE", "README.md", "pyproject.toml", "cmake", "docs", "examples",
             "include", "packaging", "python", "specs", "src"]
    with tarfile.open(f"{sdist_directory}/{NAME}.tar.gz", "w:gz") as archive, tempfile.TemporaryDirectory() as made:
        Path(made, "PKG-INFO").write_text(METADATA, encoding="utf-8")
        for path in [Path(made, "PKG-INFO"), *(ROOT / part for part in parts)]:
            archive.add(path, f"{NAME}/{path.name}", filter=lambda item: None if "__pycache__" in item.name else item)
    return f"{NAME}.tar.gz"
