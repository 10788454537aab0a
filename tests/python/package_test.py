"""The package, as this build makes it. Its checks run in another process, which can preload a sanitizer."""

import sys
from pathlib import Path

from scratch import BUILD, PROGRAM, SOURCES, Scratch, needs

LIBRARY = BUILD / "kernels/api/libpodium.so"


class Installed(Scratch):
    def setUp(self) -> None:
        super().setUp()
        self.preload = [SOURCES / "tests/library/with_runtimes", LIBRARY]
        self.environment["PYTHONPATH"] = str(self.folder / "site")

    def check(self, *names: str, script: str = "package_checks.py") -> None:
        package = self.folder / "site/podium"
        package.mkdir(parents=True)
        for file in *(SOURCES / "python/podium").glob("*.py"), Path(PROGRAM), LIBRARY:
            (package / file.name).symlink_to(file)
        checks = Path(__file__).with_name(script)
        self.assertIn("\nOK", self.execute(*self.preload, sys.executable, "-B", checks, *names))


class Package(Installed):
    def test_operations(self) -> None:
        self.check("Operations")

    def test_forking(self) -> None:
        self.check("Forking")

    def test_benchmark(self) -> None:
        self.check("Benchmark")

    @needs("torch")
    def test_tensors_on_the_host(self) -> None:
        self.check("Torch", script="package_framework_checks.py")

    @needs("mesonpy")
    def test_a_wheel_gives_the_module_and_the_program(self) -> None:
        self.environment["PATH"] = f"{Path(sys.executable).parent}:{self.environment['PATH']}"
        pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
        offline = ("--no-index", "--no-deps", "--no-build-isolation")
        self.execute(
            *pip,
            "wheel",
            SOURCES,
            *offline,
            f"-Csetup-args=-Dwheel_from={BUILD}",
            "-Cbuild-dir=" + str(self.folder / "b"),
        )
        (wheel,) = self.folder.glob("podium-*.whl")
        self.execute(*pip, "install", wheel, *offline, "--target=site")
        installed = {file.name for file in (self.folder / "site/podium").iterdir()}
        self.assertLessEqual({file.name for file in (SOURCES / "python/podium").glob("*.*")}, installed)

        code = "import podium; print(podium.solve([[2, 0], [0, 4]], [1, 1]))"
        self.assertEqual(self.execute(*self.preload, sys.executable, "-c", code), "[0.5  0.25]\n")
        del self.environment["PODIUM_PYTHON"]
        self.execute("site/bin/podium", "new", "add", "mine.py")
        self.execute(
            "site/bin/podium", "judge", "mine.py", "--check-only", "--max-flops=100", "--size=4", "--out=out"
        )
        self.assertEqual(self.expect("mine", "passed")["build_options"][0], sys.executable)
