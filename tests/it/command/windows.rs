//! What Windows writes and reads: backslashes in paths, and commands for PowerShell.

use super::project::{LOOP, Project};

#[test]
fn backslashes_in_sources_and_manifests_lead_to_the_same_lines() {
    let calls = "module \"a\" {\n  source = \"..\\\\modules\\\\a\"\n}\nmodule \"b\" {\n  source = \"acme/b/aws\"\n}\n";
    let manifest = r#"{"Modules":[{"Key":"b","Source":"acme/b/aws","Dir":".terraform\\modules\\b"}]}"#;
    let project = Project::new(&[
        ("prod/main.tf", &calls.replace('\n', "\r\n")),
        ("prod/.terraform/modules/modules.json", manifest),
        ("prod/.terraform/modules/b/main.tf", LOOP),
        ("modules/a/main.tf", LOOP),
    ]);
    let report = project.tfknot(&["prod", "-f", "json"]).json();
    let findings = report["findings"].as_array().unwrap();
    let mut files: Vec<_> = findings.iter().map(|found| found["edges"][0]["locations"][0]["file"].as_str()).collect();
    files.sort();
    assert_eq!(files, [Some("../modules/a/main.tf"), Some(".terraform/modules/b/main.tf")]);
}

#[test]
fn a_root_module_on_a_drive_keeps_it_in_every_path() {
    let call = "module \"m\" {\n  source = \"../modules/m\"\n}\n";
    let mut inputs = tfknot::Inputs::default();
    inputs.add_configuration(
        "C:/infra/prod",
        crate::support::folder(&[("main.tf", call), ("../modules/m/main.tf", LOOP)]),
    );
    let report = tfknot::analyze(&inputs, &Default::default()).unwrap();
    let text = tfknot::render(&report, tfknot::Format::Text, &Default::default());
    assert!(text.contains(" C:/infra/modules/m/main.tf:6"), "{text}");
}

#[cfg(unix)]
#[test]
#[ignore = "needs TFKNOT_POWERSHELL"]
fn powershell_passes_on_every_word_of_a_command() {
    use tfknot::report::{Piece, Text};

    let words = ["-target=module.a.b_c.d[0]", "a.b[\"it's $x `y` ‘z’ “w” @(1); é\"]", "a\\b c\\", "##[error]\u{202e}"];
    let mut report = crate::support::explain(&[], &[("main.tf", LOOP)]);
    let command = ["printf", "%s|"].iter().chain(&words).map(|word| Text::of(Piece::Name, word));
    report.findings[0].fixes[0].commands = vec![command.collect()];
    let style = tfknot::Style { shell: tfknot::render::Shell::Powershell, ..Default::default() };
    let text = tfknot::render(&report, tfknot::Format::Text, &style);
    let project = Project::new(&[("fix.ps1", text.lines().find(|line| line.contains("printf")).unwrap())]);
    let shell = std::env::var_os("TFKNOT_POWERSHELL").expect("TFKNOT_POWERSHELL is the path of pwsh");
    let mut command = project.other(shell, &["-NoProfile", "-NonInteractive", "-File", "fix.ps1"]);
    let ran =
        super::project::finish(command.envs([("POWERSHELL_TELEMETRY_OPTOUT", "1"), ("POWERSHELL_UPDATECHECK", "Off")]));
    assert_eq!(ran.stdout, words.join("|") + "|", "{}", ran.stderr);
}
