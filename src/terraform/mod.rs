//! How Terraform and OpenTofu name things and order them, release by release.

pub mod address;
pub mod behaviour;
pub mod create_before_destroy;
pub mod ordering;
pub mod refresh;
pub mod release;
pub mod structure;
