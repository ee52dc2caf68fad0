//! How often the waits that are guessed from an error alone are right. With `refit`, fits the weights again.
//!
//! It reads the recorded cycles beside it, and those that `tests/differential` left in `target/tmp/cycles`.

mod cases;
mod refit;

use cases::{Case, Marks};
use tfknot::report::Detail;

/// Cycles of more steps than this also count as large.
const LARGE: usize = 12;

fn main() {
    let (recorded, generated) = (cases::recorded(), cases::generated());
    if std::env::args().any(|argument| argument == "refit") {
        return refit::refit(recorded.into_iter().chain(generated).collect());
    }
    for (source, cases) in [("Recorded", recorded), ("Generated", generated)] {
        println!("| {source} | Cycles | Precision | Recall | Cut right |\n| --- | ---: | ---: | ---: | ---: |");
        let marked: Vec<_> = cases.iter().map(|case| (case, marks_of_report(case))).collect();
        let row = |label: &str, belongs: fn(&Case) -> bool| {
            let marks: Vec<_> = marked.iter().filter(|(case, _)| belongs(case)).map(|(_, marks)| marks).collect();
            let mean = |mark: usize| 100.0 * marks.iter().map(|marks| marks[mark]).sum::<f64>() / marks.len() as f64;
            if !marks.is_empty() {
                println!("| {label} | {} | {:.1}% | {:.1}% | {:.1}% |", marks.len(), mean(0), mean(1), mean(2));
            }
        };
        row("With destroys", |case| case.has_destroys());
        row("In the configuration", |case| !case.has_destroys());
        row("Large", |case| case.names.len() > LARGE);
        println!();
    }
}

/// Marks what a user would be told.
fn marks_of_report(case: &Case) -> Marks {
    let report = cases::explain(format!("Error: Cycle: {}\n", case.names.join(", ")).as_bytes());
    let Detail::Cycle(cycle) = &report.findings[0].detail else { panic!("no cycle among {:?}", case.names) };
    case.mark(&cases::waits_by_place(cycle, &case.names), &cycle.cut.edges)
}
