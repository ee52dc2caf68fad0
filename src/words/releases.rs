//! Ranges of releases.

use crate::terraform::behaviour::Era;
use crate::terraform::release::Tool;

/// Such as "Terraform 0.15 to 1.5".
pub fn era(era: Era) -> String {
    if era.first.tool == Tool::OpenTofu {
        return "OpenTofu".to_owned();
    }
    let range = match era.bounds() {
        (Some(first), Some(last)) if first == last => first,
        (Some(first), Some(last)) => format!("{first} to {last}"),
        (Some(first), None) => format!("{first} or later"),
        (None, Some(last)) => format!("{last} or earlier"),
        (None, None) => "of any release".to_owned(),
    };
    format!("Terraform {range}{}", if era.includes_fork() { ", or OpenTofu" } else { "" })
}
