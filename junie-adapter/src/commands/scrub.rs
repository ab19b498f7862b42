//! `scrub`: removes secrets from a file or from stdin.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use junie_env::{AUTH_VARIABLES, EnvSource, ProcessEnv, Vars};
use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Removal, Scrubber, TaskCache};
use junie_session::Error;
use serde_json::Value;
use zeroize::Zeroizing;

use crate::cli::{ScrubArgs, ScrubFormat};
use crate::inputs::Input;
use crate::status::Status;
use crate::view::text::printable;
use crate::view::{print, problem_line, say};

const MAX_JSON_BYTES: usize = 256 << 20;
const MAX_MANIFEST_BYTES: usize = 1 << 20;

pub(crate) fn scrub(args: &ScrubArgs, keys: &KnownSecrets) -> Result<Status, Error> {
    let vars = ProcessEnv.vars();
    let secrets = keys.union(&named_secrets(&args.secret_env, &vars)?);
    let input = Input::new("the input", &args.file);
    if matches!(args.format, ScrubFormat::Text) {
        return scrub_text(input, &secrets, args.report);
    }
    let mut json = Zeroizing::new(input.text(MAX_JSON_BYTES)?);
    // Wiping would touch the spare half of the buffer too.
    json.shrink_to_fit();
    let (mut stdout, mut written) = (BufWriter::new(io::stdout()), Ok(()));
    let output = |piece: &str| {
        if written.is_ok() {
            written = stdout.write_all(piece.as_bytes());
        }
    };
    let report = |removal: &Removal| {
        if args.report {
            let pointer = printable(&removal.pointer, &secrets).replace(['\n', '\t'], " ");
            say(&format!("{pointer}\t{}", removal.rule));
        }
    };
    if matches!(args.format, ScrubFormat::Json) {
        Scrubber::new(secrets.clone()).scrub_json_into(&json, output, report)?;
    } else {
        let cache = TaskCache::new("junie", AUTH_VARIABLES, secrets.clone());
        cache.scrub_into(
            &json,
            |root, cwd| package_name(root, cwd, &vars),
            output,
            report,
        )?;
    }
    Ok(Status::Success.after_writing(written.and_then(|()| stdout.flush())))
}

/// Output that looks scrubbed but is not would be worse than none.
fn named_secrets(names: &[String], vars: &Vars) -> Result<KnownSecrets, Error> {
    let mut secrets = KnownSecrets::default();
    for (name, position) in names.iter().zip(1..) {
        // The name is not repeated: a common slip is to pass the value in its place.
        let which = format!("`--secret-env` number {position}");
        let value = vars.non_blank(name).ok_or_else(|| {
            let message = format!("{which} names no variable that is set; give the name without `$`, and export the variable");
            Error::new(junie_codes::SECRET_ENV_UNSET, message)
        })?;
        let secret = KnownSecrets::new([value.into()]);
        if secret.is_empty() {
            let message =
                format!("{which} has a value under 8 characters, which is not searched for");
            say(&problem_line(
                &Problem::warning(junie_codes::SECRET_TOO_SHORT, message),
                &secrets,
            ));
        }
        secrets = secrets.union(&secret);
    }
    Ok(secrets)
}

fn scrub_text(input: Input<'_>, secrets: &KnownSecrets, report: bool) -> Result<Status, Error> {
    let mut stream = secrets.stream();
    let mut output = Vec::new();
    let mut written = Ok(());
    input.keeping_bom().stream(|chunk| {
        stream.push(chunk, &mut output);
        written = print(&output);
        output.clear();
        written.is_ok()
    })?;
    let count = stream.finish(&mut output);
    if report {
        say(&format!("{count} removed\tknown-value"));
    }
    Ok(Status::Success.after_writing(written.and_then(|()| print(output))))
}

/// The `name` in a package root's `package.json`.
fn package_name(root: &str, cwd: Option<&str>, vars: &Vars) -> Option<String> {
    let root = match Path::new(root).strip_prefix("~") {
        Ok(below_home) => junie_env::real_home(vars).ok()?.join(below_home),
        Err(_) => Path::new(cwd.unwrap_or(".")).join(root),
    };
    let manifest = Input::new("the package", &root.join("package.json"))
        .text(MAX_MANIFEST_BYTES)
        .ok()?;
    let manifest: Value = serde_json::from_str(&manifest).ok()?;
    manifest["name"].as_str().map(str::to_owned)
}
