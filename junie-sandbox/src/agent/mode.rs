//! How strict the sandbox is.

junie_words::words! {
    /// What Junie may do with the project.
    #[derive(Default, PartialOrd, Ord)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    SandboxMode, "sandbox mode", junie_codes::CONFIG_INVALID {
        /// No sandbox: Junie can do whatever you can.
        Off = "off",
        /// `workspace` on a system that can enforce it, and `off` on any other.
        #[default]
        Auto = "auto",
        /// Junie can write the project and commit, and cannot read your credentials.
        Workspace = "workspace",
        /// Junie can neither change the project nor read your credentials.
        ReadOnly = "read-only",
    }
}
