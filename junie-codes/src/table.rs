//! The table. A row is a meaning, a constant, the code, and the ways in which it can appear.

use crate::{Code, Kind};

macro_rules! codes {
    ($(#[doc = $meaning:literal] $constant:ident = $name:literal: $($kind:ident),+;)+) => {
        $(
            #[doc = $meaning]
            pub const $constant: &str = $name;
        )+

        /// Every code, by topic.
        pub const ALL: &[Code] = &[$(Code {
            name: $name,
            kinds: &[$(Kind::$kind),+],
            meaning: $meaning.trim_ascii(),
        }),+];
    };
}

codes! {
    // The command line and the settings
    /// The command line is wrong.
    USAGE = "junie_usage": Refusal;
    /// A file that a flag names cannot be read.
    INPUT_UNREADABLE = "junie_input_unreadable": Refusal;
    /// A file that a flag names is not text.
    INPUT_NOT_TEXT = "junie_input_not_text": Refusal;
    /// An attachment, or the config file that a flag names, is empty.
    INPUT_EMPTY = "junie_input_empty": Refusal;
    /// A file that a flag names is over its size limit.
    INPUT_TOO_LARGE = "junie_input_too_large": Refusal;
    /// A config does not parse, or has a wrong key or value.
    CONFIG_INVALID = "junie_config_invalid": Refusal;
    /// A config key is unknown, and has no effect.
    CONFIG_UNKNOWN_KEY = "junie_config_unknown_key": Warning;
    /// A key of `configContent` is ignored, because the adapter sets it.
    CONFIG_KEY_DROPPED = "junie_config_key_dropped": Warning;
    /// The effort is not one that Junie supports.
    EFFORT_INVALID = "junie_effort_invalid": Refusal;
    /// The provider is not one that Junie supports.
    PROVIDER_INVALID = "junie_provider_invalid": Refusal;
    /// The model's name cannot be used, or it has no profile.
    MODEL_INVALID = "junie_model_invalid": Refusal;
    /// The mode is neither `stream` nor `direct`.
    MODE_INVALID = "junie_mode_invalid": Refusal;
    /// The agent mode is not one that Junie supports.
    AGENT_MODE_INVALID = "junie_agent_mode_invalid": Refusal;
    /// The permission mode is unknown.
    PERMISSION_MODE_INVALID = "junie_permission_mode_invalid": Refusal;
    /// The prompt is empty.
    PROMPT_EMPTY = "junie_prompt_empty": Refusal;
    /// The prompt is over its size limit.
    PROMPT_TOO_LARGE = "junie_prompt_too_large": Refusal;
    /// An image or a file in a host's message cannot be decoded.
    ATTACHMENT_INVALID = "junie_attachment_invalid": Refusal;
    /// An image or a file in a host's message is over its size limit.
    ATTACHMENT_TOO_LARGE = "junie_attachment_too_large": Refusal;
    /// Data arrived on stdin after `run` had started the turn without it.
    STDIN_IGNORED = "junie_stdin_ignored": Failure;
    /// An extra option for Junie is reserved, is not a flag, or holds a secret.
    OPTION_REFUSED = "junie_option_refused": Refusal;
    /// The project's folder does not exist.
    PROJECT_NOT_FOUND = "junie_project_not_found": Refusal;
    /// A path is not UTF-8.
    PATH_INVALID = "junie_path_invalid": Refusal;
    /// No variable names your home folder.
    HOME_UNKNOWN = "junie_home_unknown": Refusal;

    // Keys and variables
    /// A key is in the model's name, the session's name or a path.
    SECRET_IN_ARGUMENT = "junie_secret_in_argument": Refusal;
    /// A secret in `configContent` was kept from Junie.
    CONFIG_SECRET_REMOVED = "junie_config_secret_removed": Warning;
    /// A key in an MCP server's settings was kept from that server.
    MCP_SECRET_REMOVED = "junie_mcp_secret_removed": Warning;
    /// A key in the prompt was kept from Junie.
    PROMPT_SECRET_REMOVED = "junie_prompt_secret_removed": Warning;
    /// A key is short or plain, so it is masked only beside its variable's name.
    SECRET_WEAK = "junie_secret_weak": Warning;
    /// A variable that `passSecrets` or `scrub --secret-env` names is not set.
    SECRET_ENV_UNSET = "junie_secret_env_unset": Warning, Other;
    /// An MCP server or a model profile refers to a variable that it does not get.
    VARIABLE_NOT_PASSED = "junie_variable_not_passed": Warning;
    /// The inherited proxy is unusable, or needs a password.
    PROXY_INCOMPLETE = "junie_proxy_incomplete": Warning;

    // MCP servers, skills, models and toolchains
    /// An MCP config does not parse, or has a wrong value.
    MCP_CONFIG_INVALID = "junie_mcp_config_invalid": Refusal;
    /// Junie cannot use a field of an MCP server.
    MCP_FIELD_DROPPED = "junie_mcp_field_dropped": Warning;
    /// A model profile does not parse, or has a wrong value.
    MODEL_PROFILE_INVALID = "junie_model_profile_invalid": Refusal;
    /// A skill, agent, MCP server or model profile is missing or not chosen, or its name is taken.
    ASSET_SKIPPED = "junie_asset_skipped": Warning;
    /// A credential was left out of a tool's settings.
    SHARE_CREDENTIAL_LEFT_OUT = "junie_share_credential_left_out": Warning;
    /// A tool's settings or folders could not be given to the session in full.
    SHARE_INCOMPLETE = "junie_share_incomplete": Warning;

    // Sessions
    /// The session's name is blank or too long.
    SESSION_NAME_INVALID = "junie_session_name_invalid": Refusal;
    /// Junie's id for the session is blank or too long.
    SESSION_ID_INVALID = "junie_session_id_invalid": Refusal;
    /// Another turn of the session is running.
    SESSION_BUSY = "junie_session_busy": Refusal;
    /// There is no such session.
    SESSION_NOT_FOUND = "junie_session_not_found": Refusal;
    /// Direct mode cannot resume this session, because no id is stored for it.
    SESSION_NOT_RESUMABLE = "junie_session_not_resumable": Refusal;
    /// No turn of the session had succeeded, so Junie starts a new conversation.
    SESSION_RESTARTED = "junie_session_restarted": Warning;
    /// The session last ran in another repository.
    SESSION_MOVED = "junie_session_moved": Warning;
    /// The session's last turn had a policy, sandbox or limit that this one lacks.
    GUARD_DROPPED = "junie_guard_dropped": Warning;
    /// A session that begins in direct mode cannot be resumed.
    DIRECT_SESSION_ID_UNOBSERVABLE = "junie_direct_session_id_unobservable": Warning;
    /// The file with the session's id is damaged.
    CACHE_CORRUPT = "junie_cache_corrupt": Refusal;
    /// The file with the settings that the session remembers is damaged.
    SETTINGS_DAMAGED = "junie_settings_damaged": Refusal;
    /// A file that the session remembers is gone.
    REMEMBERED_FILE_MISSING = "junie_remembered_file_missing": Refusal;
    /// A file that the session remembers has changed, in a place where Junie can write.
    REMEMBERED_FILE_CHANGED = "junie_remembered_file_changed": Refusal;
    /// The session's totals are lost. Without a cost limit, this is only a warning.
    SUMMARY_DAMAGED = "junie_summary_damaged": Refusal, Warning;
    /// The session's history or totals could not be written.
    HISTORY_FAILED = "junie_history_failed": Warning;
    /// A link stood in the place of one of the session's folders or files, and was removed.
    LINK_REMOVED = "junie_link_removed": Warning;
    /// The session has spent `limits.maxSessionCostUsd`, or Junie gives no cost for its model.
    COST_LIMIT = "junie_cost_limit": Refusal;
    /// A session's file cannot be read or written, as on a full disk.
    STATE_IO = "junie_state_io": Failure, Refusal;
    /// The host's own session store failed.
    STORE_FAILED = "junie_store_failed": Failure, Refusal;
    /// The adapter has a bug, or the system refused it a resource.
    INTERNAL_ERROR = "junie_internal_error": Failure, Refusal;

    // The policy
    /// `policy.command` cannot be found or lies where Junie can write, or an entry of the host's lists cannot be enforced.
    POLICY_INVALID = "junie_policy_invalid": Refusal;
    /// The adapter cannot listen for Junie's hooks, or its socket was deleted during the turn.
    GATE_UNAVAILABLE = "junie_gate_unavailable": Refusal, Failure;
    /// Junie skipped or abandoned its hooks, so a tool may have run unchecked.
    GATE_BYPASSED = "junie_gate_bypassed": Failure;
    /// Junie wanted more calls than `limits.maxToolCalls`.
    TOOL_LIMIT = "junie_tool_limit": Failure;
    /// The policy denied a tool call.
    TOOL_DENIED = "junie_tool_denied": Warning;
    /// The policy left a question about a tool call to Junie.
    TOOL_ASK = "junie_tool_ask": Warning;
    /// A hook or a check sent Junie back to work.
    STOP_BLOCKED = "junie_stop_blocked": Warning;
    /// A hook other than `PreToolUse` failed.
    HOOK_FAILED = "junie_hook_failed": Warning;
    /// Some reports of the policy were not read in time. Its verdicts still held.
    NOTICES_DROPPED = "junie_notices_dropped": Warning;

    // The sandbox
    /// The sandbox cannot be enforced on this system or with these folders, or Junie could have written a file that the turn must trust.
    SANDBOX_UNAVAILABLE = "junie_sandbox_unavailable": Refusal;
    /// The system has no working sandbox, so the session runs with the policy alone.
    SANDBOX_OFF = "junie_sandbox_off": Warning;
    /// The repository outside the project stays read-only.
    SANDBOX_GIT_CLOSED = "junie_sandbox_git_closed": Warning;
    /// A restricted network closed a host or a socket to Junie or to one of its commands.
    NETWORK_DENIED = "junie_network_denied": Warning;

    // Checks of the result
    /// The output schema is invalid, or refers to another document.
    OUTPUT_SCHEMA_INVALID = "junie_output_schema_invalid": Refusal;
    /// The answer does not fit the output schema.
    OUTPUT_INVALID = "junie_output_invalid": Failure;
    /// The verify command failed.
    VERIFY_FAILED = "junie_verify_failed": Failure;
    /// Junie gave no answer, as happens at its step limit. It is only a warning if Junie made its closing call.
    EMPTY_RESULT = "junie_empty_result": Failure, Warning;

    // Installing Junie
    /// Junie is not installed, or is not where the settings say.
    CLI_NOT_FOUND = "junie_cli_not_found": Refusal;
    /// Junie did not print its version.
    CLI_PROBE_FAILED = "junie_cli_probe_failed": Refusal;
    /// This build of Junie is not supported.
    CLI_VERSION_UNSUPPORTED = "junie_cli_version_unsupported": Refusal;
    /// An unsupported build runs, because `cli.allowUnverified` is set.
    CLI_UNVERIFIED = "junie_cli_unverified": Warning;
    /// Junie could not be downloaded.
    DOWNLOAD_FAILED = "junie_download_failed": Refusal;
    /// The download has the wrong size or checksum.
    DOWNLOAD_MISMATCH = "junie_download_mismatch": Refusal;
    /// The downloaded archive is damaged or unsafe to unpack.
    ARCHIVE_INVALID = "junie_archive_invalid": Refusal;
    /// Junie could not be installed with npm.
    NPM_FAILED = "junie_npm_failed": Refusal;
    /// The install's files could not be written.
    INSTALL_IO = "junie_install_io": Refusal;

    // Junie's process
    /// Junie could not be started.
    SPAWN_ERROR = "junie_spawn_error": Failure;
    /// Junie reported an error, such as a missing key.
    CLI_ERROR = "junie_cli_error": Failure;
    /// Junie exited with an error, or died of a signal.
    PROCESS_EXIT = "junie_process_exit": Failure;
    /// The turn took longer than `limits.turnTimeout`.
    TURN_TIMEOUT = "junie_turn_timeout": Failure;
    /// Junie was silent for longer than `limits.idleTimeout`.
    IDLE_TIMEOUT = "junie_idle_timeout": Failure;
    /// Processes that outlived Junie were ended.
    PROCESSES_ENDED = "junie_processes_ended": Warning;

    // Junie's output
    /// Junie exited with 0, but printed nothing.
    PROTOCOL_EMPTY_STREAM = "junie_protocol_empty_stream": Failure;
    /// Junie exited with 0, but printed no result.
    PROTOCOL_INCOMPLETE_STREAM = "junie_protocol_incomplete_stream": Failure;
    /// One of Junie's records is over its size limit.
    PROTOCOL_RECORD_TOO_LARGE = "junie_protocol_record_too_large": Failure;
    /// A record is cut short, or is not valid JSON.
    PROTOCOL_INVALID_JSON = "junie_protocol_invalid_json": Failure;
    /// A record has the wrong shape.
    PROTOCOL_INVALID_EVENT = "junie_protocol_invalid_event": Failure;
    /// A record has no type.
    PROTOCOL_MISSING_TYPE = "junie_protocol_missing_type": Failure;
    /// The result record has the wrong shape.
    PROTOCOL_INVALID_RESULT = "junie_protocol_invalid_result": Failure;
    /// An unknown record sounds like a failure or an end.
    PROTOCOL_UNKNOWN_TERMINAL = "junie_protocol_unknown_terminal": Failure;
    /// There was no `session` record.
    SESSION_ID_MISSING = "junie_session_id_missing": Failure;
    /// The `session` record has no usable id.
    PROTOCOL_SESSION_ID_MISSING = "junie_protocol_session_id_missing": Failure;
    /// Junie opened another session than the one that was asked for.
    PROTOCOL_SESSION_ID_MISMATCH = "junie_protocol_session_id_mismatch": Failure;
    /// Junie opened a second session.
    PROTOCOL_SESSION_ID_CHANGED = "junie_protocol_session_id_changed": Failure;
    /// A line that is not a record was skipped.
    PROTOCOL_NOISE = "junie_protocol_noise": Warning;
    /// A record of an unknown type was skipped.
    PROTOCOL_UNKNOWN_EVENT = "junie_protocol_unknown_event": Warning;
    /// A record after the result was skipped.
    PROTOCOL_LATE_EVENT = "junie_protocol_late_event": Warning;
    /// A second result was skipped.
    PROTOCOL_DUPLICATE_RESULT = "junie_protocol_duplicate_result": Warning;
    /// Further skipped lines are not reported.
    PROTOCOL_DIAGNOSTICS_CAPPED = "junie_protocol_diagnostics_capped": Warning;

    // Snapshots, undo and worktrees
    /// The project has too many files or bytes to record, so the turn has no diff and no undo.
    SNAPSHOT_SKIPPED = "junie_snapshot_skipped": Warning;
    /// A file could not be recorded, saved or restored.
    SNAPSHOT_FAILED = "junie_snapshot_failed": Warning, Other;
    /// The turn wrote a key into a file of the project, or into a commit.
    SECRET_IN_PROJECT = "junie_secret_in_project": Failure, Warning;
    /// The turn changed a Git hook, or a Git setting that runs a program.
    GIT_HOOKS_CHANGED = "junie_git_hooks_changed": Warning;
    /// There is no record of what that turn changed.
    TURN_NOT_RECORDED = "junie_turn_not_recorded": Other;
    /// No turn is left to undo, or no undo to redo.
    NOTHING_TO_UNDO = "junie_nothing_to_undo": Other;
    /// `undo` or `redo` changed nothing, because it could have overwritten other work.
    UNDO_REFUSED = "junie_undo_refused": Other;
    /// The session's worktree could not be made or removed.
    WORKTREE_FAILED = "junie_worktree_failed": Refusal, Other;
    /// A new worktree starts at `HEAD`, without the checkout's uncommitted work.
    WORKTREE_WORK_LEFT_OUT = "junie_worktree_work_left_out": Warning;

    // Other commands
    /// A command could not write to stdout.
    OUTPUT_FAILED = "junie_output_failed": Other;
    /// The input of `scrub --format json` is not JSON.
    SCRUB_INVALID_JSON = "junie_scrub_invalid_json": Other;
    /// The input of `scrub` is not a task cache of One Works.
    SCRUB_INVALID_TASK_CACHE = "junie_scrub_invalid_task_cache": Other;
    /// A value given to `scrub` has fewer than 8 characters. This is a warning.
    SECRET_TOO_SHORT = "junie_secret_too_short": Other;
    /// `doctor` warns that one of the project's tools would fail in a session, or lack your settings.
    TOOL_UNREADY = "junie_tool_unready": Other;
    /// `doctor` found no key.
    CREDENTIALS_MISSING = "junie_credentials_missing": Other;
    /// Junie did not behave as `doctor --live` expects.
    LIVE_CHECK_FAILED = "junie_live_check_failed": Other;

    // Hosts
    /// `serve` did not understand a line.
    SERVE_BAD_LINE = "junie_serve_bad_line": Other;
    /// A line reached `serve` at the wrong time.
    SERVE_OUT_OF_ORDER = "junie_serve_out_of_order": Other;
    /// The host's `env` call failed.
    SERVE_ENV_FAILED = "junie_serve_env_failed": Other;
    /// `serve` needs `--connect` for direct mode.
    SERVE_NEEDS_SOCKET = "junie_serve_needs_socket": Other;
    /// Nobody listens at the address of `serve --connect`.
    SERVE_UNREACHABLE = "junie_serve_unreachable": Other;
    /// A hook's payload has the wrong shape.
    HOOK_PAYLOAD_INVALID = "junie_hook_payload_invalid": Other;
    /// A hook handler's answer has the wrong shape.
    HOOK_OUTPUT_INVALID = "junie_hook_output_invalid": Other;
    /// The npm package cannot find the program.
    ADAPTER_NOT_FOUND = "junie_adapter_not_found": Other;
    /// The npm package and the program speak different protocols.
    ADAPTER_INCOMPATIBLE = "junie_adapter_incompatible": Other;
    /// The program that the npm package started has died.
    ADAPTER_CRASHED = "junie_adapter_crashed": Other;
    /// The npm package could not remove the secrets from a task cache, so the task does not run.
    SCRUB_FAILED = "junie_scrub_failed": Other;
}
