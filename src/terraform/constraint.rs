//! Version constraints, as `required_version` and a module call's `version` spell them.

use std::fmt;

use itertools::Itertools;

const OPERATORS: [&str; 7] = ["~>", ">=", "<=", "!=", ">", "<", "="];

/// One comparison, such as `~> 1.5`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    operator: &'static str,
    bound: Vec<u32>,
}

/// The numbers of `1.5.7` or `v1.5`. A pre-release counts as its release.
pub fn numbers(version: &str) -> Option<Vec<u32>> {
    let plain = version.trim().trim_start_matches('v').split(['-', '+']).next()?;
    plain.split('.').map(|number| number.parse().ok()).collect()
}

impl Constraint {
    /// The comparisons between commas, but for those that cannot be read.
    pub fn list(text: &str) -> impl Iterator<Item = Constraint> {
        text.split(',').map(str::trim).filter_map(|one| {
            let operator = OPERATORS.into_iter().find(|operator| one.starts_with(operator));
            let bound = numbers(&one[operator.map_or(0, str::len)..])?;
            Some(Constraint { operator: operator.unwrap_or("="), bound })
        })
    }

    /// What a version manager means by a version: one that lacks its last numbers stands for the whole series.
    pub fn series(mut bound: Vec<u32>) -> Constraint {
        let is_whole = bound.len() >= 3;
        bound.extend((!is_whole).then_some(0));
        Constraint { operator: if is_whole { "=" } else { "~>" }, bound }
    }

    pub fn allows(&self, version: &[u32]) -> bool {
        let padded = |numbers: &[u32]| [0, 1, 2].map(|place| numbers.get(place).copied().unwrap_or(0));
        let order = padded(version).cmp(&padded(&self.bound));
        match self.operator {
            "=" => order.is_eq(),
            "!=" => order.is_ne(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            _ => order.is_ge() && version.starts_with(&self.bound[..self.bound.len() - 1]),
        }
    }

    /// The oldest version that it allows, if it sets one.
    pub fn oldest(&self) -> Option<(u32, u32, u32)> {
        let number = |place: usize| self.bound.get(place).copied().unwrap_or(0);
        let patch = number(2).saturating_add(u32::from(self.operator == ">"));
        (!matches!(self.operator, "<" | "<=" | "!=")).then(|| (number(0), number(1), patch))
    }

    pub fn is_exact(&self) -> bool {
        self.operator == "="
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_exact() {
            write!(f, "{} ", self.operator)?;
        }
        write!(f, "{}", self.bound.iter().format("."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_allow_what_terraform_documents() {
        for (text, allowed) in [
            ("5.2.1", true),
            ("v5.2", false),
            ("~> 5.0", true),
            ("~>5", true),
            ("~> 5.1.0", false),
            (" >= 6", false),
            ("> 5.2, < 5.10", true),
            (">= 5, != 5.2.1", false),
        ] {
            assert_eq!(Constraint::list(text).all(|one| one.allows(&[5, 2, 1])), allowed, "{text}");
        }
    }
}
