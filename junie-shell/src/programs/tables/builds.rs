//! Build tools, compilers and formatters.

use crate::file_use::Access::{Mention, Write};
use crate::programs::arguments::Arguments;
use crate::programs::names;
use crate::programs::program::{Files, Program, program, used};
use crate::risk::Risk::{Data, Outside, Publish};
use crate::wildcard::matches_any;

pub(super) const PROGRAMS: &[Program] = &[
    program("mvn mvnw mvnd")
        .valued("-D -P -f --file -s --settings -pl --projects -rf -T")
        .no_files()
        .asks(&[
            (".. deploy|*:deploy|*:deploy-file|site-deploy|*:publish|*:publish-scm|*:push", Publish),
            (".. release:prepare|release:perform|release:stage|*staging:release|jib:build|jreleaser:*release", Publish),
            (".. flyway:clean|liquibase:dropAll", Data),
        ])
        .reads(&["$ -v"]),
    program("gradle gradlew")
        .valued("-D -P -p --project-dir -x --exclude-task --tests --task")
        .no_files()
        .asks_if(|arguments| (!arguments.has("-m") && arguments.operands().any(|task| is_publishing_task(&task.text))).then_some(Publish))
        .asks(&[(".. flywayClean", Data)]),
    program("sbt mill lein").asks(&[(".. publish|+publish|*/publish|*.publish|publishSigned|+publishSigned|release|ci-release|deploy|sonatype*Release", Publish)]),
    program("make gmake just task mage invoke inv fab poe mask ant npm-run-all run-s run-p")
        .valued("-f --file --makefile")
        .folder("-C --directory")
        .asks_if(names::of_targets),
    program("rake rails").asks_if(|arguments| match arguments.operand(0)?.text.as_str() {
        "generate" | "g" | "destroy" | "d" | "new" | "test" => None,
        _ => names::of_targets(arguments),
    }),
    program("tox nox").valued("-e -s --session").asks_if(|arguments| arguments.values("-e -s --session").find_map(|name| names::of_task(&name.text))),
    program("bazel bazelisk").asks_if(|arguments| (arguments.operand(0)?.text == "run").then(|| names::of_task(arguments.operand(1)?.text.rsplit(':').next()?))?),
    program("cmake").long_options().outputs("-B").asks(&[("--install !--prefix", Outside)]),
    program("cc c++ gcc g++ clang clang++ pandoc").outputs("-o"),
    program("java javac kotlinc scala").long_options().outputs("-d").reads(&["$ -version !-jar|-m|--module"]).reads_if(|arguments| arguments.all.len() == 1),
    program("tsc").outputs("--outDir --outFile"),
    program("pytest ninja meson ctest mypy").valued("-k"),
    // No subcommand of these reaches another machine, whatever its name.
    program("jest mocha phpunit cypress playwright flake8 pyright bandit rubocop biome coverage sphinx-build kustomize \
        code open xdg-open tldr help info whatis adb quilt stg kind k3d minikube"),
    program("prettier clang-format shfmt goimports eslint").inputs("--config").files(formatted),
    program("black isort rustfmt dos2unix unix2dos").inputs("--config --config-path").files(rewritten),
    program("ruff").inputs("--config").files(|arguments| match arguments.operand(0) {
        Some(first) if first.text == "format" => rewritten(arguments),
        _ => formatted(arguments),
    }),
    program("gofmt").long_options().valued("-r").files(formatted).reads(&["!-w|--w|-cpuprofile"]),
];

/// A Gradle task that sends something away, such as `:lib:publishAllPublicationsToCentral`.
fn is_publishing_task(task: &str) -> bool {
    let name = task.rsplit(':').next().unwrap_or_default();
    let tasks = "publish* upload* release deploy* jib *Push dockerPush* closeAndRelease* *Publish bintrayUpload appDistributionUpload* jreleaser*Release";
    matches_any(tasks, name) && !name.ends_with("Local")
}

/// The files of a formatter that writes unless it is told not to.
fn rewritten(arguments: &Arguments<'_>) -> Files {
    let only_checks = arguments.has("--check --check-only --diff");
    used(
        arguments.operands(),
        if only_checks { Mention } else { Write },
    )
}

/// The files of a formatter that writes only when it is told to.
fn formatted(arguments: &Arguments<'_>) -> Files {
    used(
        arguments.operands(),
        if arguments.has("-w -i --write --fix") {
            Write
        } else {
            Mention
        },
    )
}
