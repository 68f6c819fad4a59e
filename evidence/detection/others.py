"""The checks of ecosystems whose manifest says it all."""

from ...core.records import CheckKind
from ...core.tables import as_table
from ..checks.scripts import MAKEFILES, make_rules
from .package import Offer, Package

TESTS, LINT, TYPES, BUILD = CheckKind.TESTS, CheckKind.LINT, CheckKind.TYPES, CheckKind.BUILD

_MAKE_TARGETS = {
    TESTS: ("test", "tests", "check"),
    LINT: ("lint",),
    TYPES: ("typecheck", "type-check", "mypy"),
    BUILD: ("build",),
}


def go(package: Package) -> Offer:
    found = Offer()
    if package.has("go.mod"):
        if any(path.endswith("_test.go") for path in package.files):
            found.add(TESTS, "go test", "go test ./...")
        found.add(LINT, "go vet", "go vet ./...").add(BUILD, "go build", "go build ./...")
    return found


def cargo(package: Package) -> Offer:
    if not package.has("Cargo.toml"):
        return Offer()
    is_workspace = "workspace" in package.table("Cargo.toml")
    scope = " --workspace" if is_workspace else ""
    return (
        Offer(covers_nested=is_workspace)
        .add(TESTS, "cargo test", f"cargo test{scope} --no-fail-fast")
        .add(LINT, "clippy", f"cargo clippy{scope}")
        .add(TYPES, "cargo check", f"cargo check{scope}")
        .add(BUILD, "cargo build", f"cargo build{scope}")
    )


def maven(package: Package) -> Offer:
    if not package.has("pom.xml"):
        return Offer()
    mvn = "./mvnw" if package.has("mvnw") else "mvn"
    found = Offer(covers_nested=True).add(TESTS, "maven", f"{mvn} -B test")
    return found.add(BUILD, "maven compile", f"{mvn} -B compile")


def gradle(package: Package) -> Offer:
    names = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
    if not package.has(*names):
        return Offer()
    program = "./gradlew" if package.has("gradlew") else "gradle"
    found = Offer(covers_nested=True).add(TESTS, "gradle", f"{program} cleanTest test")
    return found.add(BUILD, "gradle assemble", f"{program} assemble")


def dotnet(package: Package) -> Offer:
    own = [path for path in package.files if "/" not in path]
    is_solution = any(path.endswith((".sln", ".slnx")) for path in own)
    projects = package.text(*(path for path in own if path.endswith((".csproj", ".fsproj"))))
    found = Offer(covers_nested=is_solution)
    if is_solution or "Test.Sdk" in projects or "MSTest" in projects:
        found.add(TESTS, "dotnet test", "dotnet test")
    return found.add(BUILD, "dotnet build", "dotnet build") if is_solution or projects else found


def ruby(package: Package) -> Offer:
    found, run = Offer(), "bundle exec " if package.has("Gemfile") else ""
    if any(path.endswith("_spec.rb") for path in package.files):
        found.add(TESTS, "rspec", f"{run}rspec")
    elif any(path.startswith("test/") and path.endswith(".rb") for path in package.files):
        if package.has("bin/rails"):
            found.add(TESTS, "rails test", "bin/rails test")
        elif package.has("Rakefile"):
            found.add(TESTS, "rake test", f"{run}rake test")
    return found.add(LINT, "rubocop", f"{run}rubocop") if package.has(".rubocop.yml") else found


def php(package: Package) -> Offer:
    if "test" in as_table(package.table("composer.json"), "scripts"):
        return Offer().add(TESTS, "composer test", "composer test")
    if package.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"):
        vendored = "phpunit" in package.text("composer.json")
        return Offer().add(TESTS, "phpunit", "vendor/bin/phpunit" if vendored else "phpunit")
    return Offer()


def cmake(package: Package) -> Offer:
    lists = package.text("CMakeLists.txt").lower()
    if "project(" not in lists.replace(" ", ""):
        return Offer()
    # A folder of our own, since the user's build folder points at the user's files.
    build = "cmake -S . -B .holdsup-build && cmake --build .holdsup-build"
    found = Offer(covers_nested=True).add(BUILD, "cmake", build)
    if "enable_testing" in lists or "ctest" in lists:
        found.add(TESTS, "ctest", f"{build} && ctest --test-dir .holdsup-build --output-on-failure")
    return found


def make(package: Package) -> Offer:
    found, rules = Offer(), make_rules(package.text(*MAKEFILES))
    for kind, targets in _MAKE_TARGETS.items():
        if target := next((target for target in targets if target in rules), None):
            found.add(kind, f"make {target}", f"make {target}")
    return found
