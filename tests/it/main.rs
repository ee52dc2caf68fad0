//! Tests through the public API and the binary, in one crate so that they link once.

mod command;
mod config_fixes;
mod configuration;
mod destroy_fixes;
mod dot;
mod foresight;
mod human_formats;
mod inference;
mod intake;
mod layers;
mod limits;
mod machine_formats;
mod neighbours;
mod rebuild;
mod releases;
mod run;
mod samples;
mod secrets;
mod support;
mod terragrunt;
mod why;
