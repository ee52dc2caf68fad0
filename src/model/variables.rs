//! Values for the root module's variables, from outside its directory.

use std::fmt;

/// A source of values for variables. Among arguments and files the last one counts, and the environment is weakest.
#[derive(Clone)]
pub enum Variable {
    /// `TF_VAR_name`
    Environment {
        /// Without the prefix.
        name: String,
        /// It may be a secret.
        value: String,
    },
    /// `-var name=value`
    Argument {
        /// The variable.
        name: String,
        /// It may be a secret.
        value: String,
    },
    /// `-var-file path`
    File {
        /// A name that ends in `.json` marks JSON.
        path: String,
        /// The content, which may hold secrets.
        bytes: Vec<u8>,
    },
    /// The environment sets it to a value that is not known.
    Unknown {
        /// The variable.
        name: String,
    },
}

impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Variable::*;
        let (Environment { name, .. } | Argument { name, .. } | Unknown { name } | File { path: name, .. }) = self;
        f.debug_tuple("Variable").field(name).finish_non_exhaustive()
    }
}
