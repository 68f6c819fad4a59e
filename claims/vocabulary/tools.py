"""Tools, and the words of the commands that start them."""

WORDS = {
    "tool tests": """pytest, py.test, unittest, tox, nox, jest, vitest, mocha, jasmine, ava, karma,
        playwright, cypress, rspec, minitest, phpunit, pest, ctest, nextest, bats, junit, xunit,
        gotestsum, ginkgo""",
    "tool lint": """ruff, flake8, pylint, eslint, biome, oxlint, clippy, golangci-lint, golangci,
        staticcheck, rubocop, shellcheck, stylelint, markdownlint, swiftlint, ktlint, phpcs,
        checkstyle, vet""",
    "tool types": """mypy, pyright, basedpyright, pyrefly, tsc, vue-tsc, tsgo, svelte-check,
        phpstan, sorbet""",
    "tool build": "webpack, xcodebuild, msbuild",
}

# Programs that start a check, by which a command is known even without its backticks.
LAUNCHERS = """npm pnpm yarn bun npx bunx deno node go cargo make task just mise uv uvx poetry hatch
    pdm python python3 dotnet mvn mvnw gradle gradlew bundle rake rails composer mix swift flutter
    dart turbo nx bazel cmake zig php"""

# What a script's or a subcommand's name says that it checks. The first kind that fits is taken.
SCRIPT_KINDS = {
    "types": "typecheck typechecks types type tsc typing",
    "lint": "lint lints linter",
    "tests": "test tests itest spec specs e2e unittest",
    "build": "build compile assemble",
}
PART_SCRIPTS = "itest e2e"
# Other programs that a code span can start with and be a command.
PROGRAMS = "bash sh git pip docker env cd timeout pre-commit prettier black gofmt rustfmt ty"
# Words between a launcher and what it launches.
RELAYS = "run exec -m"
# Options that choose some of the tests. The word after one is its value.
SELECTORS = """-k -m -t -g -p -e -run -pl --grep --filter --package --test --tests --project
    --deselect --ignore --exclude --testnamepattern --testpathpattern -dtest"""
SELECTING_SWITCHES = "--lf --last-failed --lib --doc --bins --changed --onlychanged -short"
# Options whose value is not a choice of tests.
VALUED = "-n -j -c -o --cov --config --tb --timeout -timeout -count --reporter --features --maxfail"
# Arguments and pieces of a script's name that narrow nothing.
EVERYTHING = """. ./ ./... ... test tests test/ tests/ ./tests ./tests/ spec spec/ run discover all
    check sh"""
FILE_ENDINGS = """py pyi js jsx mjs cjs ts tsx go rs rb java kt cs php c h cc cpp hpp swift sh bats
    pl t ex exs md rst txt toml json yaml yml ini cfg xml html css scss sql vue svelte lock csv
    snap"""
