//! Paths to the attributes of a resource.

use std::fmt;

use itertools::Itertools;

use crate::terraform::address::Key;

/// The way from a resource down to one of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// An argument, a nested block or a key of a map.
    Name(Box<str>),
    /// One of several blocks, or an element of a list.
    Index(u32),
    /// Into a set, or a document held in a string. Nothing below it can be addressed.
    Inside,
}

impl Path {
    /// Whether one of the two leads through the other.
    pub fn overlaps(&self, other: &Path) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours == theirs)
    }

    /// The steps that an expression could take.
    pub fn addressable(&self) -> &[Step] {
        self.0.split(|step| *step == Step::Inside).next().unwrap_or_default()
    }

    /// As `ignore_changes` takes it. An element of a list or set cannot be ignored alone, so all of it is.
    pub fn ignorable(&self, is_legacy: bool) -> String {
        let mut steps = self.addressable();
        while let [rest @ .., Step::Index(_)] = steps {
            steps = rest;
        }
        let spell = |(at, step): (usize, &Step)| match step {
            Step::Name(name) if at == 0 => name.to_string(),
            Step::Name(name) if is_legacy || matches!(steps[at - 1], Step::Index(_)) => format!(".{name}"),
            Step::Name(key) => Key::Text(key.to_string()).to_string(),
            Step::Index(index) if is_legacy => format!(".{index}"),
            Step::Index(index) => format!("[{index}]"),
            Step::Inside => String::new(),
        };
        let text: String = steps.iter().enumerate().map(spell).collect();
        if is_legacy { format!("{text:?}") } else { text }
    }

    /// The names along the path, without indexes.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(Step::name)
    }
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        match self {
            Step::Name(name) => Some(name),
            Step::Index(_) | Step::Inside => None,
        }
    }
}

/// Names joined by dots, such as `node_config.machine_type`.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.names().format("."))
    }
}
