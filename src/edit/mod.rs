//! The editor of HCL. It yields text edits, and leaves the rest of each file as it is.

pub mod declared;
pub mod lifecycle;
pub mod patch;
pub mod remove;
