//! Package managers and release tools.

use crate::file_use::Access::{DeleteTree, Write};
use crate::programs::names;
use crate::programs::program::{Program, Runs, program};
use crate::risk::Risk::{self, Credentials, Data, Live, Machine, Outside, Publish};

pub(super) const PROGRAMS: &[Program] = &[
    // JavaScript.
    program("npm")
        .valued("--tag --registry --access --otp -w --workspace --loglevel --userconfig -p --package -c --call")
        .folder("--prefix")
        .changes_folder(NODE_CHANGES)
        .globals("-s --silent -w --workspace --workspaces --json -g")
        .synonyms("-g|--global -f|--force")
        .runs(Runs::PackageTool("exec,x"))
        .lines("-c --call")
        .asks(NODE_RISKS)
        .asks_if(names::of_script)
        .reads(&["$ -v", "ls|list|ll|la|explain|why|root|prefix", "pkg get", "run|run-script $", "config get registry|prefix|cache"]),
    program("pnpm yarn bun")
        .valued("--tag --registry --access --otp -F --filter --package")
        .folder("-C --dir --cwd")
        .changes_folder(NODE_CHANGES)
        .globals("-s --silent -r --recursive -w -F --filter")
        .runs(Runs::PackageTool("exec,dlx,x"))
        .asks(NODE_RISKS)
        .asks_if(names::of_script)
        .reads(&["$ -v", "why", "list|ls"]),
    program("npx pnpx bunx corepack")
        .valued("-p --package -c --call --registry")
        .runs(Runs::Tool(""))
        .lines("-c --call"),
    program("lerna changeset changesets rush jsr vsce ovsx nx turbo")
        .valued("-t --target --targets")
        .asks(&[("publish|unpublish|release !version|changelog|plan", Publish), ("deploy", Live), ("version -y|--yes !--no-push", Publish), ("-t|--target|--targets=deploy*|*,deploy*|publish", Live)])
        .asks_if(names::of_script),
    program("semantic-release release-it np auto release-plz jreleaser")
        .asks(&[("!-d|-h|-v|--version|--noop|--print|--preview !update|changelog|init|check", Publish)]),
    program("electron-builder").valued("-p --publish").asks(&[("-p|--publish=always|onTag*", Publish)]),
    program("ghp-import").asks(&[("-p|--push", Publish)]),
    program("gh-pages angular-cli-ghpages ngh").asks(&[("!-h|-V|--version|-n|--no-push", Publish)]),
    program("rimraf del-cli trash").all(DeleteTree),
    program("deno").runs(Runs::Interpreter("")).asks(&[("publish", Publish)]).asks_if(names::of_script),
    // Rust and Go.
    program("cargo cross")
        .valued("-Z -C --config --color --manifest-path -p --package --registry --token")
        .globals("-q --quiet -v --verbose --offline --locked --frozen --color")
        .outputs("--target-dir --root")
        .changes_folder("add remove update fix fmt")
        .asks(&[
            ("publish|yank|login", Publish),
            ("+* publish|yank", Publish),
            ("owner -a|--add|-r|--remove", Publish),
            ("release|smart-release -x|--execute", Publish),
            ("workspaces|ws publish", Publish),
            ("sqlx database drop|reset", Data),
            ("xtask|make publish|release", Publish),
            ("xtask|make|lambda|shuttle deploy", Live),
        ])
        .reads(&["$ -V", "version|locate-project|read-manifest|verify-project", "metadata --no-deps", "tree|metadata --frozen", "fmt --check"]),
    program("rustup").reads(&["$ -V", "which", "toolchain|target|component list"]),
    program("rustc").reads(&["$ -V|--version !-o"]),
    program("go")
        .long_options()
        .outputs("-o -coverprofile")
        .folder("-C")
        .asks(&[("env -w|-u", Outside)])
        .asks_if(|arguments| (arguments.operand(0)?.text == "run").then(|| names::of_path(&arguments.operand(1)?.text))?)
        .reads(&["version", "env !-w|-u|--w|--u", "doc !-http"]),
    program("goreleaser").asks(&[("release|publish !--snapshot|--skip-publish !--skip=*publish*", Publish), ("$ !--snapshot|--version", Publish)]),
    // Python.
    program("pip")
        .valued("-i --index-url -r --requirement -e")
        .outputs("-t --target --prefix --root --log")
        .asks(&[("install --user|--break-system-packages", Outside), ("config set|unset !--site", Outside)])
        .reads(&["$ -V", "list !-o|--outdated|-u|--uptodate", "show|freeze|check"]),
    program("uv poetry pdm hatch rye flit pipenv pipx pixi maturin")
        .valued("--with --python -p --project --directory -C --package --extra --group --env-file --spec -e \
            --index --index-url --extra-index-url --default-index --find-links")
        .runs(Runs::Tool("run,tool run"))
        .asks(&[("publish|upload", Publish)])
        .reads(&["pip list|show|freeze !--outdated"]),
    program("uvx").valued("--from --with --python -p --index --index-url --extra-index-url --default-index").runs(Runs::Tool("")),
    program("twine anaconda").asks(&[("upload|register", Publish)]),
    program("venv virtualenv").valued("-p --python --prompt").all(Write),
    program("conda mamba micromamba").valued("-n --name -p --prefix").runs(Runs::Tool("run")),
    // Others.
    program("gem").asks(&[("push|yank|owner", Publish)]).reads(&["list|which|contents !-r|--remote|-b|--both"]),
    program("bundle bundler").runs(Runs::Tool("exec")),
    program("composer").asks(&[("global !show|info|outdated|licenses", Outside)]).asks_if(names::of_script),
    program("dotnet")
        .asks(&[("nuget push|delete", Publish), ("ef database drop", Data), ("tool install -g|--global", Outside), ("user-secrets list", Credentials)])
        .outputs("-o --output")
        .reads(&["$ --info|--list-sdks|--list-runtimes"]),
    program("nuget conan").asks(&[("push|delete|upload", Publish)]),
    program("pod").asks(&[("trunk|repo push|delete", Publish)]),
    program("dart flutter").asks(&[("pub publish !-n", Publish)]),
    program("mix rebar3").asks(&[("hex.publish|hex.retire", Publish), ("hex publish", Publish), ("ecto.drop|ecto.reset", Data)]),
    program("cabal stack luarocks swift wasm-pack buf").asks(&[("upload|publish|push", Publish), ("package-registry publish", Publish)]),
    program("fastlane eas eas-cli expo").asks(&[(".. release|deploy|beta|deliver|pilot|supply|submit|publish|update", Publish), ("-s|--auto-submit build", Publish)]),
    program("mkdocs mike").asks(&[("gh-deploy", Publish), ("deploy -p|--push", Publish)]),
    program("hf huggingface-cli").asks(&[("upload", Publish)]),
    // The system's.
    program("apt apt-get aptitude dnf yum zypper apk brew port snap flatpak choco winget scoop")
        .asks(&[("install|reinstall|add|remove|uninstall|del|purge|autoremove|upgrade|dist-upgrade|full-upgrade !--simulate|--download-only", Machine), ("services start|stop|restart|run|kill|cleanup", Machine)]),
    program("pacman").asks(&[("-S|-R|-U !-s|-i|-l", Machine), ("-R", Machine)]),
    program("dpkg rpm").asks(&[("-i|-r|-P|-U|-e|--install|--remove|--purge !-q", Machine)]),
];

const NODE_CHANGES: &str = "install i ci add uninstall remove rm update upgrade";

const NODE_RISKS: &[(&str, Risk)] = &[
    ("publish|pub|unpublish|deprecate|release", Publish),
    (
        "npm|lerna|changeset|workspace|recursive .. publish",
        Publish,
    ),
    ("workspaces .. publish", Publish),
    ("semantic-release|release-it", Publish),
    ("dist-tag|dist-tags|tag|owner add|rm|remove", Publish),
    ("access set|grant|revoke|public|restricted", Publish),
    ("deploy", Live),
    ("token", Credentials),
    ("config|c get *_auth*|*_password|npmAuth*", Credentials),
    ("config|c set|delete !--location=project", Outside),
    (
        "install|i|add|uninstall|remove|rm|update -g|--global",
        Outside,
    ),
    ("global add|remove", Outside),
];
