//! Text, SVG, HTML, Markdown and Mermaid, from reports made by hand.

use tfknot::render::Shell;
use tfknot::report::*;
use tfknot::{Format, Style, Tool, render};

use crate::support;

const FORMATS: [Format; 5] = [Format::Text, Format::Svg, Format::Html, Format::Markdown, Format::Mermaid];

fn edge(from: u32, to: u32) -> Edge {
    let certainty = Certainty::Derived;
    Edge { from, to, reason: Reason::Reference, certainty, likelihood: None, locations: vec![], via: None }
}

fn cycle_of(names: &[impl AsRef<str>], edges: Vec<Edge>, cut: &[u32]) -> Cycle {
    Cycle {
        nodes: names.iter().map(|name| Node::parse(name.as_ref())).collect(),
        edges,
        cut: Cut { edges: cut.to_vec(), optimal: true, lower_bound: cut.len() as u32 },
        blamed: vec![],
        at_apply: false,
        truncated: false,
        cause: None,
        assumed_release: None,
        fixed_in: None,
        triggered_by: vec![],
    }
}

/// Each step waits for the next, and the first wait is the cut.
fn ring(names: &[impl AsRef<str>]) -> Cycle {
    let size = names.len() as u32;
    cycle_of(names, (0..size).map(|from| edge(from, (from + 1) % size)).collect(), &[0])
}

fn numbered(prefix: &str, amount: usize) -> Vec<String> {
    (0..amount).map(|number| format!("{prefix}{number}")).collect()
}

fn finding(detail: Detail) -> Finding {
    Finding {
        code: Code::Other,
        headline: said("the headline"),
        explanation: vec![],
        certainty: Certainty::Derived,
        predicted: false,
        root: None,
        location: None,
        detail,
        fixes: vec![],
        prevention: None,
    }
}

fn report(findings: Vec<Finding>) -> Report {
    Report {
        findings,
        gaps: vec![],
        warnings: vec![],
        coverage: Coverage { summary: said("No cycle found."), ..Coverage::default() },
        tool: Tool::Terraform,
    }
}

fn with_fix(fix: Fix) -> Report {
    report(vec![Finding { fixes: vec![fix], ..finding(Detail::Cycle(ring(&["a.a", "a.b"]))) }])
}

fn location(file: &str, line: u32, source_line: &str, text: &str) -> Location {
    let offset = source_line.find(text).unwrap() as u32;
    let column = source_line[..offset as usize].chars().count() as u32 + 1;
    let (text, source_line, downloaded) = (text.into(), source_line.into(), file.starts_with(".terraform"));
    Location { file: file.into(), line, column, text, source_line, downloaded, offset, byte: None }
}

fn said(words: &str) -> Text {
    Text::of(Piece::Words, words)
}

fn name(name: impl std::fmt::Display) -> Text {
    Text::of(Piece::Name, name)
}

fn words(command: &str) -> Command {
    command.split(' ').map(name).collect()
}

fn plain(report: &Report, format: Format) -> String {
    render(report, format, &Style::default())
}

fn whole(report: &Report, format: Format) -> String {
    render(report, format, &Style { whole: true, ..Style::default() })
}

fn text_of(cycle: Cycle) -> String {
    plain(&report(vec![finding(Detail::Cycle(cycle))]), Format::Text)
}

#[track_caller]
fn assert_has(output: &str, expected: &str) {
    assert!(output.contains(expected), "{expected:?} is not in:\n{output}");
}

#[test]
fn a_destroy_cycle_is_told_in_plain_steps() {
    let names = ["a.workers_pool[0]", "b.workers_pool[1] (destroy)", "a.workers_pool[0] (destroy deposed 630f)"];
    let mut cycle = ring(&names.map(|name| format!("module.eks.{name}")));
    cycle.at_apply = true;
    cycle.assumed_release = Some("Terraform 0.13".into());
    cycle.edges[0] = Edge { certainty: Certainty::Inferred, likelihood: Some(1.0), ..edge(0, 1) };
    expect_test::expect![[r#"
        cycle: the headline
               (3 steps in module.eks, all named workers_pool)

          ╭─► create a[0]
          │ ✂   waits, as it refers to b[1]  (inferred, 99%)
          │   destroy b[1]
          │     waits, as it refers to a[0]  (derived)
          │   destroy the old a[0] (deposed 630f)
          ╰──── waits, as it refers to a[0]  (derived)

        ✂ marks a wait to cut.
        Smallest cut, assuming Terraform 0.13: 1 of 3 waits:
          ✂ "create a[0]" waits for "destroy b[1]"
        1 of the cycle's waits is a guess. No line asks for such a wait, so a fix changes the run until the
        loops no longer form.

        More on this: `tfknot explain other`
    "#]]
    .assert_eq(&text_of(cycle));
}

#[test]
fn every_format_names_every_wait_of_the_cut_and_folds_like_instances() {
    let waiters = [numbered("a.lone", 5), (0..30).map(|index| format!("a.many[{index}]")).collect()].concat();
    let (hub, names) = (waiters.len() as u32, [waiters, vec!["a.hub".to_owned()]].concat());
    let edges = (0..hub).flat_map(|waiter| [edge(waiter, hub), edge(hub, waiter)]).collect();
    let cut: Vec<_> = (0..hub).map(|waiter| 2 * waiter).collect();
    let report = report(vec![finding(Detail::Cycle(cycle_of(&names, edges, &cut)))]);
    for format in support::FORMATS.into_iter().filter(|&format| format != Format::Line) {
        ["a.lone0", "a.lone1", "a.lone2", "a.lone3", "a.lone4", "a.many"]
            .iter()
            .for_each(|name| assert_has(&plain(&report, format), name));
    }
    assert_has(&plain(&report, Format::Text), "✂ a.many[0], and 29 like it\n");
}

#[test]
fn a_large_cycle_is_folded_into_a_picture_that_fits_a_screen() {
    let names = ["module.a.local.l", "module.a.var.v", "module.b.x.y", "module.b.module.c.x.y"]
        .map(|prefix| numbered(prefix, 75));
    let report = report(vec![finding(Detail::Cycle(ring(&names.concat())))]);
    for picture in [plain(&report, Format::Svg), whole(&report, Format::Svg)] {
        let picture = roxmltree::Document::parse(&picture).unwrap();
        assert!(picture.root_element().attribute("width").unwrap().parse::<u32>().unwrap() < 1_500);
    }
}

#[test]
fn a_warning_is_told_as_one_in_every_format() {
    let warning = Finding { headline: said("costly"), ..finding(Detail::NameCollision(NameCollision::default())) };
    let report = Report { warnings: vec![warning], ..report(vec![]) };
    support::FORMATS.into_iter().for_each(|format| assert_has(&plain(&report, format), "costly"));
    assert!(plain(&report, Format::Github).starts_with("::warning "));
    assert_has(&plain(&report, Format::Junit), "failures=\"0\"");
    assert_eq!(plain(&report, Format::Line), "tfknot: warning: costly [tfknot/other]\n");
}

#[test]
fn a_create_is_only_claimed_for_a_replacement() {
    let text = text_of(Cycle { at_apply: true, ..ring(&["a.kept", "a.gone (destroy)"]) });
    assert_has(&text, "create or update a.kept");
    assert_has(&text, "destroy a.gone");
}

#[test]
fn a_cut_that_is_not_proven_gives_its_bound() {
    let cut = Cut { edges: vec![0, 1], optimal: false, lower_bound: 1 };
    let text = text_of(Cycle { cut, ..ring(&["a.a", "a.b", "a.c"]) });
    assert_has(&text, "Best cut found in the time allowed: 2 of 3 waits:");
    assert_has(&text, "No cut has fewer than 1.");
}

#[test]
fn folding_spares_the_blamed_wait_and_the_users_own_line() {
    let mut cycle = ring(&numbered("local.v", 20));
    cycle.blamed = vec![5];
    cycle.edges[12].locations = vec![location("main.tf", 7, "  v12 = local.v13", "local.v13")];
    cycle.edges[15].locations = vec![location(".terraform/modules/m/main.tf", 3, "  v15 = local.v16", "local.v16")];
    expect_test::expect![[r#"
        cycle: the headline
               (20 steps)

          ╭─► local.v5
          │ ✂   waits, as it refers to local.v6   (derived)
          │   local.v6
          │     waits, as it refers to local.v7   (derived)
          │   5 values: local.v7 … local.v11
          │     each waits for the next           (derived)
          │   local.v12
          │     waits, as it refers to local.v13  (derived)
          │     at main.tf:7  local.v13
          │   12 values: local.v13 … local.v4
          ╰──── each waits for the next           (derived)

        ✂ marks a wait that Fix 1 removes.
        Smallest cut: 1 of 20 waits:
          - local.v0 waits for local.v1
        Fix 1 ends the loops another way: it removes 1 wait, and not this one.

        More on this: `tfknot explain other`
    "#]]
    .assert_eq(&text_of(cycle));
}

#[test]
fn each_mistake_gets_a_loop_of_its_own_and_the_rest_are_counted() {
    let edges = (1..=5).flat_map(|spoke| [edge(spoke, spoke + 5), edge(spoke + 5, spoke), edge(spoke, spoke % 5 + 1)]);
    let report =
        report(vec![finding(Detail::Cycle(cycle_of(&numbered("a.r", 11), edges.collect(), &[0, 3, 6, 9, 12])))]);
    assert_eq!(plain(&report, Format::Text).matches("╭─►").count(), 3);
    assert_eq!(whole(&report, Format::Text).matches("╭─►").count(), 5);
    assert_has(&plain(&report, Format::Text), "2 more loops");
    assert_eq!(whole(&report, Format::Text).matches("  waits for a.r").count(), 15);
}

#[test]
fn a_cycle_that_was_cut_off_may_have_no_loop() {
    let cycle = Cycle { truncated: true, ..cycle_of(&["a.first", "a.second"], vec![edge(0, 1)], &[]) };
    let report = report(vec![finding(Detail::Cycle(cycle))]);
    for format in [Format::Text, Format::Svg, Format::Html, Format::Markdown] {
        assert_has(&plain(&report, format), "a.second");
        assert_has(&plain(&report, format), "cut off");
    }
}

#[test]
fn a_fix_shows_all_that_it_holds() {
    let fix = Fix {
        edits: vec![],
        summary: said("Move it."),
        assumption: Some(said("This assumes a lot.")),
        notes: vec![said("Some order is lost.")],
        locations: vec![location("main.tf", 12, "\tnamé = \"${a.b.id}-x\"", "a.b.id")],
        patch: Some("--- a/main.tf\n+++ b/main.tf\n@@ -1 +1 @@\n-old\r\n+new\r\n".to_owned().into()),
        snippet: Some(said("moved {}")),
        commands: vec![words("terraform state mv a.b[1] a.b[\"x\"]")],
        destroys: vec!["a.b[0]".into()],
        replaces: vec!["a.c".into(), "a.d".into()],
        checked: Checked::Graph,
    };
    let mut report = with_fix(fix);
    report.findings[0].root = Some("./infra/".into());
    expect_test::expect![[r#"
        cycle: the headline
               (2 steps)

          ╭─► a.a
          │ ✂   waits, as it refers to a.b  (derived)
          │   a.b
          ╰──── waits, as it refers to a.a  (derived)

        ✂ marks a wait to cut.
        Smallest cut: 1 of 2 waits:
          ✂ a.a waits for a.b

        Fix 1  Move it.
               Assumes: This assumes a lot.
               Destroys a.b[0].
               Replaces a.c and a.d.
                 --> infra/main.tf:12:12
               12 |     namé = "${a.b.id}-x"
                  |               ^^^^^^
               Patch in infra (`--write=1` makes it, `--patch=1` prints it alone):
                 --- a/main.tf
                 +++ b/main.tf
                 @@ -1 +1 @@
                 -old
                 +new
               Write:
                 moved {}
               Then run in infra:
                 terraform state pull > "backup-$(date +%s).tfstate"
                 terraform state mv 'a.b[1]' 'a.b["x"]'
               Some order is lost.
               Checked: the loop ends in the graph that tfknot rebuilds. That is not a plan.

        More on this: `tfknot explain other`
    "#]]
    .assert_eq(&plain(&report, Format::Text));
    let powershell = render(&report, Format::Markdown, &Style { shell: Shell::Powershell, ..Style::default() });
    assert_has(&powershell, "```powershell");
}

#[test]
fn a_long_list_of_commands_is_never_shown_in_part() {
    let commands = numbered("terraform state rm a.r", 500).iter().map(|command| words(command)).collect();
    let report = with_fix(Fix { commands, ..Fix::default() });
    for format in [Format::Text, Format::Markdown] {
        assert!(!plain(&report, format).contains("state rm"));
        assert_has(&plain(&report, format), "501");
        assert_eq!(whole(&report, format).matches("state rm").count(), 500);
    }
}

#[test]
fn every_kind_of_finding_is_in_every_format() {
    let step = |address: &str| CascadeStep { address: address.into(), attribute: None, certainty: Certainty::Inferred };
    let cascade = numbered("a.step", 30).iter().map(|address| step(address)).collect();
    let report = report(vec![
        finding(Detail::SelfReference(Node::parse("a.itself"))),
        finding(Detail::Replacement(Replacement { cascade, ..Replacement::default() })),
        Finding { headline: said("taken"), ..finding(Detail::NameCollision(NameCollision::default())) },
        Finding { headline: said("vanished"), ..finding(Detail::PartialDestroy(PartialDestroy::default())) },
    ]);
    for format in FORMATS {
        for expected in ["a.itself", "a.step0", "20 more changes", "a.step29", "taken", "vanished"] {
            assert_has(&plain(&report, format), expected);
        }
    }
}

#[test]
fn a_healthy_report_is_silent_only_in_text() {
    for format in FORMATS {
        assert_eq!(plain(&report(vec![]), format).contains("No cycle"), format != Format::Text);
    }
    assert_eq!(plain(&report(vec![]), Format::Text), "");
}

#[test]
fn colour_changes_nothing_else() {
    let locations = vec![location("main.tf", 1, "x = a.b", "a.b")];
    let report = with_fix(Fix { locations, patch: Some("-a\n \n+b\n".to_owned().into()), ..Fix::default() });
    let coloured = render(&report, Format::Text, &Style { colour: true, ..Style::default() });
    assert!(coloured.contains('\u{1b}'));
    assert_eq!(strip_ansi_escapes::strip_str(coloured), plain(&report, Format::Text));
}

#[test]
fn users_text_stays_text_wherever_it_stands() {
    let hostile = "::error::x <marquee> ]]> ``` ##[group] ##vso[task.x] \u{1b}[2J \u{202e} \0 \n::stop-commands::x";
    let at = location(hostile, 1, hostile, "<marquee>");
    let mut cycle = ring(&[hostile.to_owned(), format!("a.b (destroy deposed {hostile})")]);
    cycle.edges[0] = Edge { locations: vec![at.clone()], via: Some(Box::new(at.clone())), ..edge(0, 1) };
    let text = || hostile.to_owned();
    let fix = Fix {
        summary: name(text()),
        assumption: Some(name(text())),
        notes: vec![name(text())],
        locations: vec![at],
        patch: Some(text().into()),
        snippet: Some(name(text())),
        commands: vec![vec![name(text()), name(text())]],
        destroys: vec![text()],
        ..Fix::default()
    };
    let (headline, explanation, root) = (text(), vec![text()], Some(text()));
    let finding = Finding {
        headline: name(headline),
        explanation: explanation.into_iter().map(name).collect(),
        root,
        fixes: vec![fix],
        ..finding(Detail::Cycle(cycle))
    };
    let report = Report { gaps: vec![Gap { summary: name(text()), remedy: name(text()) }], ..report(vec![finding]) };

    for output in FORMATS.iter().flat_map(|&format| [plain(&report, format), whole(&report, format)]) {
        assert!(!output.contains(['\u{1b}', '\u{202e}', '\0']), "{output}");
        assert!(!output.contains("##[") && !output.contains("##vso["), "{output}");
        assert!(!output.lines().any(|line| line.trim_start().starts_with("::")), "{output}");
    }
    for format in [Format::Svg, Format::Html, Format::Mermaid] {
        assert!(!whole(&report, format).contains("<marquee"));
    }
    roxmltree::Document::parse(&whole(&report, Format::Svg)).unwrap();
    let markdown = plain(&report, Format::Markdown);
    assert_has(&markdown, "\n````diff\n");
    assert_has(&markdown, "### Cycle: ```` : :error::x <marquee>");
}

#[test]
fn huge_reports_stay_small_and_count_what_they_leave_out() {
    let long_ring = report(vec![finding(Detail::Cycle(ring(&numbered("a.r", 200_000))))]);
    let long_name = "x".repeat(100_000);
    let wordy =
        Finding { explanation: vec![name(&long_name); 3], ..finding(Detail::Cycle(ring(&[&long_name, "a.b"]))) };
    let many = report(vec![wordy; 300]);
    for format in FORMATS {
        let limit = match format {
            Format::Markdown => 60_000,
            Format::Mermaid => 50_000,
            Format::Html => 2 << 20,
            _ => 1 << 20,
        };
        let (long_ring, many) = (plain(&long_ring, format), plain(&many, format));
        assert!(long_ring.len() < limit && many.len() < limit, "{format:?}");
        assert_has(&long_ring, "199,994 more steps");
        assert_has(&many, "more findings");
    }
}
