"""Builds every .pyx under sparklight/ as an extension of its own, in parallel."""

import os
import platform
import shlex
import subprocess
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

JOBS = os.cpu_count() or 1

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "binding": False,
    "always_allow_keywords": False,
    "auto_pickle": False,
}

# Equal bits need every operation rounded on its own, and no call into libm.
GNU_FLAGS = ["-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-g0"]
# A kernel's helpers take constants that must fold away, so `cdef inline` there is not left to the compiler.
KERNEL_FLAGS = ["-DCYTHON_INLINE=inline __attribute__((always_inline))"]
GNU_WARNINGS = ["-Wdouble-promotion", "-Wno-sign-compare", "-Wno-unused-function", "-Wno-address", "-Wno-maybe-uninitialized", "-Wno-psabi"]
MSVC_FLAGS = ["/fp:strict"]

# A module called <kernel>_<path> is built only for the processors that can have that path.
SIMD_PATHS = {
    "scalar": (None, ["-DSL_WIDTH=1"]),
    "sse2": (("x86_64", "amd64"), ["-DSL_WIDTH=4"]),
    "avx2": (("x86_64", "amd64"), ["-DSL_WIDTH=8", "-mavx2"]),
    "avx512": (("x86_64", "amd64"), ["-DSL_WIDTH=16", "-mavx512f"]),
    "neon": (("aarch64", "arm64"), ["-DSL_WIDTH=4"]),
}


def target_processor() -> str:
    """Asks the compiler when one is named, since it may build for another machine."""
    if compiler := os.environ.get("CC"):
        answer = subprocess.run([*shlex.split(compiler), "-dumpmachine"], capture_output=True, text=True, check=False)
        if answer.returncode == 0:
            return answer.stdout.split("-")[0]
    return platform.machine().lower()


def extensions() -> list[Extension]:
    processor, found = target_processor(), []
    for source in sorted(Path("sparklight").rglob("*.pyx")):
        processors, flags = SIMD_PATHS.get(source.stem.rpartition("_")[2], (None, []))
        if processors is None or processor in processors:
            name = ".".join(source.with_suffix("").parts)
            found.append(Extension(name, [source.as_posix()], include_dirs=["."], extra_compile_args=list(flags)))
    return found


class Build(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or JOBS

    def run(self) -> None:
        if self.inplace:
            # pip hands an editable install a new folder each time, which would rebuild everything.
            self.build_lib, self.build_temp = "build/inplace", "build/objects"
        super().run()

    def build_extensions(self) -> None:
        is_msvc = self.compiler.compiler_type == "msvc"
        if is_msvc:  # It has no vector types, so it gets the scalar kernels alone.
            vector_paths = tuple(f"_{path}" for path in SIMD_PATHS if path != "scalar")
            self.extensions = [each for each in self.extensions if not each.name.endswith(vector_paths)]
        for extension in self.extensions:
            extension.extra_compile_args += MSVC_FLAGS if is_msvc else GNU_FLAGS + GNU_WARNINGS
            if ".lanes_" in extension.name and not is_msvc:
                extension.extra_compile_args += KERNEL_FLAGS
        super().build_extensions()


if __name__ == "__main__":
    cache = os.environ.get("CYTHON_CACHE_DIR")  # Lets several checkouts share their generated C.
    modules = cythonize(
        extensions(), build_dir="build/cython", compiler_directives=DIRECTIVES, nthreads=JOBS, cache=cache
    )
    setup(ext_modules=modules, cmdclass={"build_ext": Build})
