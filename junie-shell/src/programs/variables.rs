//! Variables that change what a program runs or writes.

use crate::wildcard::{is_listed, matches_any};

const BEHAVIOR_VARIABLES: &str = "\
    PATH PATHEXT CDPATH HOME IFS ENV SHELL SHELLOPTS PS4 PROMPT_COMMAND GLOBIGNORE EXECIGNORE \
    BASH* ZDOTDIR LD_* DYLD_* GCONV_PATH GIT_* SSH_* GPG* GNUPG* XDG_* *PAGER LESS* MAN* EDITOR \
    VISUAL BROWSER *_OPTS *_OPTIONS *OPT *FLAGS *CONFIG* *_HOME PYTHON* PERL* RUBY* NODE_* RUST* \
    CARGO* GOT* GOENV PIP_* DOCKER_* AWK* TAPE GZIP BZIP2 UNZIP ZIPINFO BAT_* POSIXLY_CORRECT";
const HARMLESS_PAGERS: &str = "GIT_PAGER= GIT_PAGER=cat PAGER= PAGER=cat GIT_OPTIONAL_LOCKS=0";

/// Whether setting this variable can turn a program that reads into one that does more.
pub(crate) fn changes_behavior(name: &str, value: &str) -> bool {
    let is_the_scripts_own =
        name.contains(|letter: char| letter.is_ascii_lowercase()) && !name.starts_with("npm_");
    !is_the_scripts_own
        && matches_any(BEHAVIOR_VARIABLES, name)
        && !is_listed(HARMLESS_PAGERS, &format!("{name}={value}"))
}
