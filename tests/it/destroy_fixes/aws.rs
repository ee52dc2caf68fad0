//! The first fix, carried out with the real AWS provider against moto, in a network that has only a loopback.
//!
//! moto deletes what AWS would refuse to, so each case also says in which order the objects must go.

use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::command::project::{Project, finish};
use crate::support::explain;

const ADDRESS: &str = "127.0.0.1:5000";
const INSIDE: &str = "TFKNOT_IN_EMPTY_NETWORK";
const PROVIDER: &str = r#"provider "aws" {
  region                  = "us-east-1"
  access_key              = "testing"
  secret_key              = "testing"
  skip_metadata_api_check = true
  max_retries             = 1
}
"#;

struct Case {
    /// A line that starts with `-` is only there before the change, and one with `+` only after it.
    change: &'static str,
    /// Pairs of steps, of which the first must be complete before the second starts.
    order: &'static [(&'static str, &'static str)],
    /// How many objects the change has to delete.
    deletes: usize,
}

const CASES: &[Case] = &[
    Case {
        change: include_str!("aws/group-in-use.diff"),
        order: &[("update aws_network_interface.app", "delete aws_security_group.app")],
        deletes: 2,
    },
    Case {
        change: include_str!("aws/group-keeps-its-name.diff"),
        order: &[("update aws_network_interface.app", "delete aws_security_group.app")],
        deletes: 2,
    },
    Case {
        change: include_str!("aws/live-deployment.diff"),
        order: &[("update aws_api_gateway_stage.live", "delete aws_api_gateway_deployment.api")],
        deletes: 3,
    },
    Case {
        change: include_str!("aws/reversed-groups.diff"),
        order: &[("delete aws_security_group.front", "delete aws_security_group.back")],
        deletes: 2,
    },
    // `state mv` clears the dependencies on what it moves, so these deletes have no order. The fix says so.
    Case { change: include_str!("aws/shifted-subnets.diff"), order: &[], deletes: 3 },
    Case { change: include_str!("aws/renamed-policy.diff"), order: &[], deletes: 0 },
];

struct Mock(Child);

impl Drop for Mock {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"))
}

#[test]
#[ignore = "needs TFKNOT_TERRAFORM, TFKNOT_AWS_PLUGINS, TFKNOT_MOTO, unshare and ip"]
fn the_first_fix_applies_and_deletes_nothing_in_use() {
    if std::env::var_os(INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again.args(["--net", "--map-root-user"]).arg(std::env::current_exe().unwrap()).env(INSIDE, "1");
        again.args(["--ignored", "--nocapture", "--exact", std::thread::current().name().unwrap()]);
        return assert!(again.status().unwrap().success());
    }
    assert!(Command::new("ip").args(["link", "set", "lo", "up"]).status().unwrap().success());
    let mut server = Command::new(setting("TFKNOT_MOTO"));
    let mut mock = Mock(server.args(["-H", "127.0.0.1", "-p", "5000"]).stderr(Stdio::null()).spawn().unwrap());
    while TcpStream::connect(ADDRESS).is_err() {
        assert!(mock.0.try_wait().unwrap().is_none(), "moto did not start");
        std::thread::sleep(Duration::from_millis(200));
    }
    std::thread::scope(|scope| CASES.iter().for_each(|case| _ = scope.spawn(|| carry_out(case))));
}

fn side(change: &str, mark: &str) -> String {
    let lines = change.lines().filter(|line| line.starts_with(mark) || !line.starts_with(['-', '+']));
    lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
}

fn carry_out(case: &Case) {
    let project = Project::new(&[("provider.tf", PROVIDER), ("main.tf", &side(case.change, "-"))]);
    let run = |arguments: &[&str]| {
        let mut command = project.other(setting("TFKNOT_TERRAFORM"), arguments);
        let foreign = std::env::vars().map(|(name, _)| name);
        for name in foreign.filter(|name| name.starts_with("AWS_") || name.to_uppercase().ends_with("_PROXY")) {
            command.env_remove(name);
        }
        finish(command.env("AWS_ENDPOINT_URL", format!("http://{ADDRESS}")).env("AWS_EC2_METADATA_DISABLED", "true"))
    };
    let succeed = |arguments: &[&str]| {
        let ran = run(arguments);
        assert_eq!(ran.status, 0, "{arguments:?}\n{}{}\n{}", ran.stdout, ran.stderr, case.change);
        ran.stdout
    };
    succeed(&["init", &format!("-plugin-dir={}", setting("TFKNOT_AWS_PLUGINS"))]);
    succeed(&["apply", "-auto-approve"]);
    project.write("main.tf", &side(case.change, "+"));
    let error = run(&["plan", "-no-color"]).stderr;
    assert!(error.contains("Error: Cycle"), "{error}\n{}", case.change);

    let report = explain(&[&error, &project.read("terraform.tfstate")], &[("main.tf", &project.read("main.tf"))]);
    let fix = &report.findings[0].fixes[0];
    fix.edits.iter().for_each(|edit| project.write(&edit.file.path, &edit.edited()));
    let commands = fix.commands.iter().map(|words| words[1..].iter().map(|word| word.as_str()).collect());
    let mut stream = String::new();
    for mut words in commands.chain([vec!["apply"]]).collect::<Vec<Vec<&str>>>() {
        if words[0] != "state" {
            words.extend(["-auto-approve", "-json"]);
        }
        stream += &succeed(&words);
    }
    succeed(&["plan", "-detailed-exitcode"]);

    let events = stream.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let told = |event: Value| {
        let [kind, action, address] = [&event["type"], &event["hook"]["action"], &event["hook"]["resource"]["addr"]];
        Some(format!("{} {} {}", kind.as_str()?, action.as_str()?, address.as_str()?))
    };
    let events: Vec<String> = events.filter_map(told).collect();
    let when =
        |event: String| events.iter().position(|it| *it == event).unwrap_or_else(|| panic!("{event}: {events:#?}"));
    for (first, second) in case.order {
        assert!(
            when(format!("apply_complete {first}")) < when(format!("apply_start {second}")),
            "{}: {events:#?}",
            fix.summary
        );
    }
    let deletes = events.iter().filter(|event| event.starts_with("apply_complete delete")).count();
    assert_eq!(deletes, case.deletes, "{}: {events:#?}", fix.summary);
}
