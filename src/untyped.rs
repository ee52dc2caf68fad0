//! TRANSITION: findings whose sentences are still plain strings. This file goes once no kind uses it.
#![allow(dead_code)]

pub use crate::report::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub summary: String,
    pub remedy: String,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub headline: String,
    pub explanation: Vec<String>,
    pub certainty: Certainty,
    pub root: Option<String>,
    pub location: Option<Location>,
    pub detail: Detail,
    pub fixes: Vec<Fix>,
    pub prevention: Option<Fix>,
}

#[derive(Clone, Debug, Default)]
pub struct Fix {
    pub summary: String,
    pub assumption: Option<String>,
    pub notes: Vec<String>,
    pub locations: Vec<Location>,
    pub patch: Option<String>,
    pub snippet: Option<String>,
    pub commands: Vec<Vec<String>>,
    pub destroys: Vec<String>,
    pub replaces: Vec<String>,
    pub checked: Checked,
}

fn texts(strings: Vec<String>) -> Vec<Text> {
    strings.into_iter().map(Into::into).collect()
}

impl From<Gap> for crate::report::Gap {
    fn from(gap: Gap) -> Self {
        Self { summary: gap.summary.into(), remedy: gap.remedy.into() }
    }
}

impl From<Finding> for crate::report::Finding {
    fn from(old: Finding) -> Self {
        Self {
            code: old.code,
            headline: old.headline.into(),
            explanation: texts(old.explanation),
            certainty: old.certainty,
            predicted: false,
            root: old.root,
            location: old.location,
            detail: old.detail,
            fixes: old.fixes.into_iter().map(Into::into).collect(),
            prevention: old.prevention.map(Into::into),
        }
    }
}

impl From<Fix> for crate::report::Fix {
    fn from(old: Fix) -> Self {
        Self {
            summary: old.summary.into(),
            assumption: old.assumption.map(Into::into),
            notes: texts(old.notes),
            locations: old.locations,
            edits: Vec::new(),
            patch: old.patch,
            snippet: old.snippet.map(Into::into),
            commands: old.commands.into_iter().map(texts).collect(),
            destroys: old.destroys,
            replaces: old.replaces,
            checked: old.checked,
        }
    }
}
