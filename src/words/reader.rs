//! How to give tfknot another input: by an argument of the command, or by a button of the web page.

use super::text;
use crate::report::Text;

/// The page is the only program that the WebAssembly build serves.
pub fn for_reader<T>(of_command: T, of_page: T) -> T {
    if cfg!(target_arch = "wasm32") { of_page } else { of_command }
}

/// Ends "Add the configuration".
pub fn adding_folder(first_input: &'static str) -> Text {
    let first_input = super::keyword(first_input);
    for_reader(text!(": `tfknot {first_input} .`", first_input), text!(" with \"Configuration folder\"."))
}

/// The step after a file has been made.
pub fn then_give(arguments: &'static str) -> Text {
    let arguments = super::keyword(arguments);
    for_reader(text!("then `tfknot {arguments}`", arguments), text!("then add that file with \"State, plan or log\""))
}
