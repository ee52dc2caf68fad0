//! Commands as lines to paste into a shell.

use itertools::Itertools;

use super::inert::{completes_log_command, is_unsafe};
use crate::render::Shell;
use crate::report::{Command, Text};
use crate::words::frame;

/// One line for each command, after one that backs up the state if any of them changes it.
///
/// The lines are inert, and still mean exactly the words given.
pub fn script(commands: &[Command], shell: Shell) -> Vec<String> {
    let passes_quotes = shell == Shell::Powershell && commands.iter().flatten().any(|word| word.contains('"'));
    let caution = passes_quotes.then(|| format!("# {}", frame::OLD_POWERSHELL));
    let backup = commands.iter().find_map(|words| backup_before(words, shell));
    caution.into_iter().chain(backup).chain(commands.iter().map(|words| command(words, shell))).collect()
}

/// One command, with each word quoted where it needs to be.
pub fn command(words: &[Text], shell: Shell) -> String {
    let quote = match shell {
        Shell::Sh => quote_for_sh,
        Shell::Powershell => quote_for_powershell,
    };
    words.iter().map(|word| quote(word)).join(" ")
}

fn backup_before(words: &[Text], shell: Shell) -> Option<String> {
    let subcommand = words.iter().skip(1).position(|word| !word.starts_with('-'))? + 1;
    let changes_state = match words[subcommand].as_str() {
        "state" => words.get(subcommand + 1).is_some_and(|action| !matches!(action.as_str(), "list" | "show" | "pull")),
        other => matches!(other, "apply" | "destroy" | "import" | "refresh" | "taint" | "untaint"),
    };
    // The name holds the time, so that a second try cannot overwrite the first backup.
    let save = match shell {
        Shell::Sh => "> \"backup-$(date +%s).tfstate\"",
        Shell::Powershell => "| Set-Content \"backup-$(Get-Date -Format FileDateTime).tfstate\"",
    };
    changes_state.then(|| format!("{} state pull {save}", command(&words[..subcommand], shell)))
}

fn is_plain(word: &str) -> bool {
    let plain = |character: char| character.is_ascii_alphanumeric() || "-_./=".contains(character);
    !word.is_empty() && !word.starts_with('=') && word.chars().all(plain)
}

/// Always single quotes, so that an address such as `a["b"]` can be read as it is.
fn quote_for_sh(word: &str) -> String {
    if is_plain(word) {
        return word.to_owned();
    }
    let mut quoted = String::from("'");
    for character in word.chars() {
        match character {
            '\'' => quoted.push_str("'\\''"),
            '\n' => quoted.push_str("'$'\\n''"),
            _ if is_unsafe(character) => {
                let octal = character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).join("");
                quoted.push_str(&format!("'\"$(printf '{octal}')\"'"));
            }
            _ if completes_log_command(&quoted, character) => quoted.push_str("''["),
            _ => quoted.push(character),
        }
    }
    quoted + "'"
}

fn quote_for_powershell(word: &str) -> String {
    // PowerShell splits a bare `-target=a.b` at the dot.
    if is_plain(word) && !(word.starts_with('-') && word.contains('.')) {
        return word.to_owned();
    }
    let mut quoted = String::from("'");
    let mut is_sum = false;
    for character in word.chars() {
        if is_unsafe(character) || completes_log_command(&quoted, character) {
            quoted.push_str(&format!("' + [char]{:#x} + '", u32::from(character)));
            is_sum = true;
        } else if matches!(character, '\'' | '\u{2018}'..='\u{201b}') {
            quoted.extend([character, character]);
        } else {
            quoted.push(character);
        }
    }
    if is_sum { format!("({quoted}')") } else { quoted + "'" }
}

#[cfg(test)]
mod tests {
    use super::super::inert::inert;
    use super::*;

    fn words(words: &[&str]) -> Command {
        words.iter().map(crate::words::name).collect()
    }

    #[test]
    fn state_is_backed_up_only_before_it_changes() {
        let moved = script(&[words(&["tofu", "-chdir=a b", "state", "mv", "a.b[1]", "a.b[0]"])], Shell::Sh);
        assert_eq!(moved[0], "tofu '-chdir=a b' state pull > \"backup-$(date +%s).tfstate\"");
        assert_eq!(moved[1], "tofu '-chdir=a b' state mv 'a.b[1]' 'a.b[0]'");
        assert_eq!(script(&[words(&["terraform", "state", "list"])], Shell::Sh), ["terraform state list"]);
    }

    #[test]
    fn powershell_words_survive_its_parser() {
        let line = command(&words(&["terraform", "-target=a.b", "it's ‘$x’", "##[a"]), Shell::Powershell);
        assert_eq!(line, "terraform '-target=a.b' 'it''s ‘‘$x’’' ('##' + [char]0x5b + 'a')");
    }

    #[cfg(unix)]
    #[test]
    fn sh_reads_back_every_word() {
        let awkward = ["a.b[\"it's $(x) `y` \\\\ !\"]", "", "##[error]##vso[x]", "\u{202e}\u{1b}é", "*", "~"];
        let line = command(&words(&[&["printf", "%s|"], &awkward[..]].concat()), Shell::Sh);
        assert_eq!(inert(&line), line);
        let output = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), awkward.join("|") + "|");
    }
}
