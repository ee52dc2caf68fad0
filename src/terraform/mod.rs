//! How Terraform and OpenTofu name things and order them, release by release.

pub mod address;
pub mod behaviour;
pub mod constraint;
pub mod create_before_destroy;
pub mod ordering;
pub mod refresh;
pub mod release;
pub mod requirement;
pub mod structure;
