//! The values of input variables: `TF_VAR_name`, `--var` and `--var-file`.

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint, value_parser};
use tfknot::Variable;

use crate::disk;
use crate::failure::{At, Result};

/// One more than the library takes in a file, so that it can refuse a larger one.
pub const FILE_BYTES: u64 = (64 << 20) + 1;

#[derive(Clone)]
pub enum Given {
    Value { name: String, value: String },
    File(PathBuf),
}

impl Given {
    pub fn value(text: &str) -> Option<Given> {
        text.split_once('=').map(|(name, value)| Given::Value { name: name.to_owned(), value: value.to_owned() })
    }
}

/// In the order of the command line, where the last has the final word.
#[derive(Clone, Default)]
pub struct Variables(pub Vec<Given>);

impl Variables {
    pub fn read(&self) -> Result<Vec<Variable>> {
        let from_environment = env::vars_os().filter_map(|(name, value)| {
            let workspace = (name == "TF_WORKSPACE" && !value.is_empty()).then_some("terraform.workspace");
            let name = name.to_str()?.strip_prefix("TF_VAR_").or(workspace)?.to_owned();
            Some(Ok(Variable::Environment { name, value: value.to_string_lossy().into_owned() }))
        });
        let given = self.0.iter().cloned().map(|given| match given {
            Given::Value { name, value } => Ok(Variable::Argument { name, value }),
            Given::File(path) => Ok(Variable::File { path: disk::slashed(&path), bytes: read_file(&path)? }),
        });
        from_environment.chain(given).collect()
    }

    /// As Terraform takes them, in any directory.
    pub fn as_options(&self) -> Vec<String> {
        let option = |given: &Given| match given {
            Given::Value { name, value } => format!("-var={name}={value}"),
            Given::File(path) => format!("-var-file={}", disk::resolved(path).display()),
        };
        self.0.iter().map(option).collect()
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(FILE_BYTES).read_to_end(&mut bytes)).at(path)?;
    Ok(bytes)
}

/// By hand, since derived arguments lose their order among each other.
impl Args for Variables {
    fn augment_args(command: Command) -> Command {
        let option = |name| Arg::new(name).long(name).action(ArgAction::Append);
        let file =
            option("var-file").value_name("FILE").value_parser(value_parser!(PathBuf)).value_hint(ValueHint::FilePath);
        command
            .arg(option("var").value_name("NAME=VALUE").help("Set an input variable, as Terraform's -var does"))
            .arg(file.help("Set input variables from a file, as Terraform's -var-file does"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Variables::augment_args(command)
    }
}

impl FromArgMatches for Variables {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Variables, clap::Error> {
        let places = |name| matches.indices_of(name).into_iter().flatten();
        let values = matches.get_many::<String>("var").into_iter().flatten().map(|text| Given::value(text));
        let files =
            matches.get_many::<PathBuf>("var-file").into_iter().flatten().map(|path| Some(Given::File(path.clone())));
        let mut given: Vec<_> = places("var").zip(values).chain(places("var-file").zip(files)).collect();
        given.sort_by_key(|(place, _)| *place);
        let given = given.into_iter().map(|(_, given)| given).collect::<Option<_>>();
        given.map(Variables).ok_or(clap::Error::raw(clap::error::ErrorKind::InvalidValue, "--var takes NAME=VALUE"))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Variables::from_arg_matches(matches).map(|given| *self = given)
    }
}
