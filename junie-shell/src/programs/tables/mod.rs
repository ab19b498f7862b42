//! The tables behind the presets, by topic.

mod builds;
mod cloud;
mod containers;
mod data;
mod files;
mod forges;
mod git;
mod git_discards;
mod index;
mod network;
mod packages;
mod shells;
mod system;
mod text;
pub(super) mod windows;

pub(super) use index::{find, is_file_utility, is_known, is_project_script};
