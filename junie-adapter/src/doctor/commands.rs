//! Checks what Junie's commands run in, with a turn's own set-up.

use std::path::{Path, PathBuf};

use junie_env::Vars;
use junie_session::{Config, Error, Session};
use junie_trust::Writable;

use super::report::{Check, Report};
use super::{sandbox, tools};
use crate::cli::DoctorArgs;
use crate::status::out_of_resources;
use crate::trust;

/// What a turn is started with.
pub(super) struct Subject<'a> {
    pub(super) config: &'a Config,
    pub(super) config_files: Vec<PathBuf>,
    user_configs: Vec<PathBuf>,
    pub(super) project: &'a Path,
    pub(super) vars: &'a Vars,
}

pub(super) async fn check(subject: &Subject<'_>, state_dir: &Path, report: &mut Report) {
    if let Err(error) = try_check(subject, state_dir, report).await {
        report.add(Check::of("sandbox", Err(error)));
    }
}

async fn try_check(
    subject: &Subject<'_>,
    state_dir: &Path,
    report: &mut Report,
) -> Result<(), Error> {
    let setup = subject.session(state_dir)?.plan_setup().await?;
    // The commands get a scratch session, so that nothing stays behind.
    let scratch = tempfile::tempdir().map_err(out_of_resources)?;
    let toolbox = subject.session(scratch.path())?.toolbox().await?;
    sandbox::check(&setup, &toolbox, subject.project, report).await;
    tools::check(subject, &setup, &toolbox, report).await;
    Ok(())
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        args: &DoctorArgs,
        config: &'a Config,
        project: &'a Path,
        vars: &'a Vars,
    ) -> Self {
        Self {
            config,
            config_files: args.setup.config_files(),
            user_configs: args.setup.user_configs(),
            project,
            vars,
        }
    }

    /// Where a turn would run nothing from. If no turn could start, that is the project.
    pub(super) async fn distrusted(&self, args: &DoctorArgs) -> Writable {
        let setup = async { self.session(&args.place.state_dir()?)?.plan_setup().await };
        match setup.await {
            Ok(setup) => setup.distrusted().clone(),
            Err(_) => trust::if_sandboxed([self.project]),
        }
    }

    /// It has only the settings that commands see or the sandbox checks, since other checks report on the rest.
    fn session(&self, state_dir: &Path) -> Result<Session, Error> {
        let (all, mut config) = (self.config.clone(), Config::default());
        (config.sandbox, config.share, config.network) = (all.sandbox, all.share, all.network);
        (config.pass_env, config.pass_secrets) = (all.pass_env, all.pass_secrets);
        (config.provider, config.policy) = (all.provider, all.policy);
        config.model_profiles = all.model_profiles;
        Session::builder(self.project)
            .name("doctor".parse()?)
            .state_dir(state_dir)
            .guard_files(&self.config_files)
            .user_configs(&self.user_configs)
            .config(config)
            .build()
    }
}
