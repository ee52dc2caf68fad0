//! The scripts of the GitHub Action.

use std::path::Path;

use super::with_mock;
use crate::command::project::{HEALTHY, LOOP, Project, Ran, finish};

fn script(project: &Project, name: &str, directory: &str, environment: &[(&str, &str)]) -> Ran {
    let script = format!("{}/.github/action/{name}", env!("CARGO_MANIFEST_DIR"));
    let own = Path::new(env!("CARGO_BIN_EXE_tfknot")).parent().unwrap();
    let path = format!("{}:{}:{}", project.path("").display(), own.display(), std::env::var("PATH").unwrap());
    let mut command = project.other("bash", &[&script]);
    command.current_dir(project.path(directory)).env("PATH", path).env("RUNNER_TEMP", project.path("tmp"));
    command.env("GITHUB_STEP_SUMMARY", project.path("summary")).env("GITHUB_OUTPUT", project.path("output"));
    finish(command.envs(environment.iter().copied()))
}

#[test]
fn a_pull_request_gets_its_history_and_modules_and_then_its_summary() {
    let installs = r#"mkdir -p .terraform/modules/m && cp ../../module.txt .terraform/modules/m/main.tf
echo '{"Modules":[{"Key":"m","Source":"acme/m/aws","Dir":".terraform/modules/m"}]}' > .terraform/modules/modules.json"#;
    let project = with_mock(&[("origin/old/main.tf", LOOP), ("module.txt", HEALTHY)], installs);
    std::fs::rename(project.path("mock"), project.path("terraform")).unwrap();
    let git = |line: &str| project.git(&line.split(' ').collect::<Vec<_>>());
    ["-C origin init -b main", "-C origin add .", "-C origin commit -m a", "-C origin switch -c work"]
        .into_iter()
        .for_each(git);
    project.write("origin/new/main.tf", "module \"m\" {\n  source = \"acme/m/aws\"\n  name = module.m.id\n}\n");
    ["-C origin add .", "-C origin commit -m b", "clone --no-local --depth=1 origin checkout"]
        .into_iter()
        .for_each(git);

    let given = [("PATHS", "."), ("SINCE", "origin/main"), ("OUT_DIR", "out")];
    let on = ["RECURSIVE", "STRICT", "INSTALL_MODULES"].map(|name| (name, "true"));
    let empty = ["EXCLUDE", "VAR_FILES", "FAIL_ON", "TERRAFORM_VERSION"].map(|name| (name, ""));
    let inputs = [&given[..], &on, &empty].concat();
    let healthy = script(&project, "check.sh", "checkout", &inputs);
    assert_eq!((healthy.status, healthy.stdout.as_str()), (0, ""), "{}", healthy.stderr);
    assert!(project.read("summary").contains("1 root module"), "{}", project.read("summary"));

    project.write("checkout/new/main.tf", LOOP);
    let mistaken = script(&project, "check.sh", "checkout", &inputs);
    assert!(
        mistaken.status == 1 && mistaken.stdout.starts_with("::error file=new/main.tf,line=6"),
        "{}",
        mistaken.stdout
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_released_binary_is_used_only_at_a_tag_and_with_its_checksum() {
    let name = "tfknot-v1.2.3-x86_64-unknown-linux-musl";
    let release = "a/b/releases/download/v1.2.3";
    let project = with_mock(&[(&format!("{release}/{name}/tfknot"), "binary")], "");
    let pack = format!("cd {release} && tar -czf {name}.tar.gz {name} && sha256sum -- *.gz > SHA256SUMS");
    assert_eq!(finish(&mut project.other("sh", &["-c", &pack])).status, 0);
    let server = format!("file://{}", project.path("").display()).replace(' ', "%20");
    let download = |reference| {
        let runner = [("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("GITHUB_SERVER_URL", &server)];
        let action = [("VERSION", ""), ("ACTION_REF", reference), ("ACTION_REPOSITORY", "a/b")];
        script(&project, "download.sh", "", &[runner, action].concat()).status
    };
    assert_eq!((download("main"), project.path("output").exists()), (0, false));
    assert_eq!((download("v1.2.3"), project.read("tmp/tfknot/bin/tfknot").as_str()), (0, "binary"));
    project.write(&format!("{release}/SHA256SUMS"), &format!("{:064}  {name}.tar.gz\n", 0));
    assert_eq!((download("v1.2.3"), project.read("output").as_str()), (1, "done=true\n"));
}
