//! `--write`, and where patches apply.

use std::fs;

use super::project::{LOOP, Project, finish};

const CALL: &str = "module \"m\" {\n  source = \"../../modules/m\"\n}\n";

#[test]
fn the_edits_are_made_and_no_source_is_printed() {
    let project = Project::new(&[("main.tf", &LOOP.replace("  depends_on", "  password = \"hunter2\"\n  depends_on"))]);
    let ran = project.tfknot(&[".", "--write"]);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    assert!(ran.stderr.contains("edited main.tf") && !ran.stderr.contains("hunter2"), "{}", ran.stderr);
    assert!(project.read("main.tf").contains("hunter2"));
    assert_eq!((project.tfknot(&["."]).status, project.list(".")), (0, vec!["main.tf".to_owned()]));
}

#[test]
fn a_fix_that_does_not_exist_edits_nothing() {
    let project = Project::new(&[("main.tf", LOOP)]);
    assert_eq!((project.tfknot(&[".", "--write=9"]).status, project.read("main.tf").as_str()), (2, LOOP));
}

#[test]
fn line_ends_and_encodings_stay() {
    let crlf = LOOP.replace('\n', "\r\n");
    let latin1 = |text: &str| [b"# caf\xe9\r\n", text.as_bytes(), b"# \xe0\r\n"].concat();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plain = Project::new(&[("main.tf", &crlf)]);
    plain.tfknot(&[".", "--write"]);
    let fixed = plain.read("main.tf");
    assert!(fixed != crlf && !fixed.replace("\r\n", "").contains('\n'));
    for encoded in [latin1 as fn(&str) -> Vec<u8>, utf16] {
        let project = Project::new(&[]);
        fs::write(project.path("main.tf"), encoded(&crlf)).unwrap();
        project.tfknot(&[".", "--write"]);
        assert_eq!(fs::read(project.path("main.tf")).unwrap(), encoded(&fixed));
    }
}

#[cfg(unix)]
#[test]
fn modes_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    for has_second_name in [false, true] {
        let project = Project::new(&[("shared/loop", LOOP), ("root/other.tf", "")]);
        symlink("../shared/loop", project.path("root/main.tf")).unwrap();
        fs::set_permissions(project.path("shared/loop"), fs::Permissions::from_mode(0o640)).unwrap();
        if has_second_name {
            fs::hard_link(project.path("shared/loop"), project.path("second")).unwrap();
        }
        project.tfknot(&["root", "--write"]);
        assert!(project.path("root/main.tf").is_symlink() && project.read("shared/loop") != LOOP);
        assert_eq!(project.path("shared/loop").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert!(!has_second_name || project.read("second") == project.read("shared/loop"));
    }
}

#[test]
fn no_file_is_edited_if_one_cannot_be() {
    let project = Project::new(&[("a/main.tf", LOOP), ("b/main.tf", LOOP)]);
    let mut permissions = project.path("b/main.tf").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("b/main.tf"), permissions).unwrap();
    let ran = project.tfknot(&["-r", "--write"]);
    assert!(ran.status == 2 && ran.stderr.contains("b/main.tf: the file is read-only"), "{}", ran.stderr);
    assert_eq!((project.read("a/main.tf").as_str(), project.list("a").len()), (LOOP, 1));
}

#[test]
fn a_patch_for_a_module_above_applies_where_it_says() {
    for is_saved in [false, true] {
        let project = Project::new(&[("envs/prod/main.tf", CALL), ("modules/m/main.tf", LOOP)]);
        project.git(&["init"]);
        let ran = finish(project.command(&[".", "--patch", "--out-dir=out"]).current_dir(project.path("envs/prod")));
        let saved = project.read("envs/prod/out/finding-1-fix-1.patch");
        assert!(ran.stderr.contains("`git -C ../.. apply`"), "{}", ran.stderr);
        assert!(saved.lines().next().unwrap().ends_with("`git apply` in ../.."), "{saved}");
        project.write("fix.patch", if is_saved { &saved } else { &ran.stdout });
        project.git(&["apply", "fix.patch"]);
        assert_eq!(project.tfknot(&["envs/prod"]).status, 0);
    }
}
