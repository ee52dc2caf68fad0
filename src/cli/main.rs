//! The `tfknot` command: the only code that touches files, the environment, the terminal and processes.

mod arguments;
mod bundle;
mod change;
mod check;
mod disk;
mod exclude;
mod failure;
mod fixes;
mod git;
mod newest;
mod output;
mod paste;
mod presentation;
mod process;
mod progress;
mod repository;
mod run;
mod settings;
mod since;
mod sources;
mod staged;
mod terminal;
mod unchecked;
mod variables;
mod verify;
mod why;
mod words;
mod workspace;

use clap::{CommandFactory, Parser};
use tfknot::report::Code;

use arguments::{Arguments, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const COULD_NOT_DO_THE_JOB: i32 = 2;

fn main() {
    let arguments = Arguments::parse();
    let print = |text: &str| terminal::print(text).map(|()| 0);
    let status = match arguments.command {
        None => check::check(arguments.check),
        Some(Command::Why(arguments)) => why::why(&arguments),
        Some(Command::Run(arguments)) => run::run(arguments),
        Some(Command::Explain { code: Some(code) }) => print(code.page()),
        Some(Command::Explain { code: None }) => print(&codes()),
        Some(Command::Schema) => print(&tfknot::render::json_schema()),
        Some(Command::Completions { shell }) => print(&completions(shell)),
    };
    std::process::exit(status.unwrap_or_else(|failure| {
        terminal::error(failure);
        COULD_NOT_DO_THE_JOB
    }));
}

fn codes() -> String {
    let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or_default();
    Code::ALL.iter().map(|code| format!("{:width$}  {}\n", code.name(), code.title())).collect()
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tfknot", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
