//! Version 1 of the JSON report. Fields may be added; none may be renamed or removed.

use schemars::JsonSchema;
use serde::Serialize;

use super::lazy::Lazy;
use crate::report::{self, Cause, Certainty, Checked, Reason};
use crate::words::steps::Labels;
use crate::words::waits;

/// What tfknot found.
#[derive(Serialize, JsonSchema)]
pub struct Report<'a> {
    /// Raised only when a field is renamed or removed.
    #[schemars(extend("const" = 1))]
    schema_version: u32,
    /// The program that commands are written for: `terraform` or `tofu`.
    program: &'static str,
    /// What the inputs left open.
    gaps: Lazy<'a, Gap<'a>>,
    /// Cycles first.
    findings: Lazy<'a, Finding<'a>>,
    /// What a change will silently cost. These leave the exit status alone.
    warnings: Lazy<'a, Finding<'a>>,
    coverage: Coverage<'a>,
}

/// What was checked. A report without findings says no more than this.
#[derive(Serialize, JsonSchema)]
struct Coverage<'a> {
    /// The same in words, for a report without findings.
    summary: &'a str,
    /// How many root modules were checked.
    roots: usize,
    /// How many were left out, as no change since `--since` reaches them.
    unchanged_roots: usize,
    /// The directories that could not be read.
    unreadable_roots: &'a [report::Text],
    /// The checked ones that call a module which is not installed.
    roots_lacking_modules: &'a [report::Text],
    /// A state, a plan or an earlier revision let the order of creates and destroys be checked.
    order_of_destroys: bool,
}

/// Something that the inputs cannot settle.
#[derive(Serialize, JsonSchema)]
struct Gap<'a> {
    /// What could not be told.
    summary: &'a str,
    /// The input or command that would settle it.
    remedy: &'a str,
}

/// One thing that is wrong.
#[derive(Serialize, JsonSchema)]
struct Finding<'a> {
    /// A stable name, which `tfknot explain` describes.
    code: &'static str,
    /// The answer in one line.
    headline: &'a str,
    /// What happened, in short paragraphs.
    explanation: &'a [report::Text],
    /// How sure the headline and the cause are.
    cause_certainty: Certainty,
    /// Terraform has not reported it yet.
    predicted: bool,
    /// The root module, as it was named, that locations and patches are relative to.
    root: Option<&'a str>,
    /// The one place to look at first.
    location: Option<Location<'a>>,
    #[serde(flatten)]
    detail: Detail<'a>,
    /// Alternatives, best first.
    fixes: Lazy<'a, Fix<'a>>,
    /// How to keep it from happening again. It does not end the failure at hand.
    prevention: Option<Fix<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Detail<'a> {
    /// Steps that wait for each other: one strongly connected component.
    Cycle {
        /// Null where the evidence does not tell.
        cause: Option<Cause>,
        /// The cycle is between creates and destroys, not in the configuration alone.
        at_apply: bool,
        /// The paste was cut off: `nodes` holds the complete names only.
        truncated: bool,
        /// The release that inferred edges assume.
        assumed_release: Option<&'a str>,
        /// A release in which this no longer cycles.
        fixed_in: Option<&'a str>,
        /// The addresses of the replacements that set it off.
        triggered_by: &'a [String],
        /// The steps.
        nodes: Lazy<'a, Node<'a>>,
        /// The waits between them.
        edges: Lazy<'a, Edge<'a>>,
        cut: Cut<'a>,
        /// The edges that the best fix removes, as `[from, to]`, where those are not the cut.
        blamed: Lazy<'a, [&'a str; 2]>,
    },
    /// An object or Terragrunt unit that refers to itself.
    SelfReference {
        /// The one that does.
        nodes: [Node<'a>; 1],
    },
    /// A resource that the plan replaces.
    Replacement {
        /// Null where the paste lacks the header.
        address: Option<&'a str>,
        /// The paths that force the replacement.
        attributes: &'a [String],
        /// The new object is made before the old one is destroyed. Null where the input does not show it.
        creates_first: Option<bool>,
        /// Why, as a stable word.
        cause: &'static str,
        /// The changes that lead here, from the one that set it off to this resource.
        cascade: Lazy<'a, CascadeStep<'a>>,
        /// Another finding tells it: that of a like instance, or of the replacement which sets it off.
        follows_another: bool,
    },
    /// A name that is already taken.
    NameCollision {
        /// The resource, where the input names it.
        address: Option<&'a str>,
        /// Why, as a stable word. Null where the input cannot tell.
        cause: Option<&'static str>,
    },
    /// A destroy that was refused, as something still uses the object.
    InUse {
        /// The resource, where the inputs tell it.
        address: Option<&'a str>,
        /// The resources that use it, as far as the inputs show them.
        used_by: &'a [String],
        /// The waits that would have put the destroy last: the first step should wait for the second.
        missing_waits: &'a [(String, String)],
        /// Why, as a stable word. Null where the input cannot tell.
        cause: Option<&'static str>,
    },
    /// An expression that needs something which is gone.
    PartialDestroy {
        /// The blocks that have no instances, or too few.
        gone: &'a [String],
        /// Why, as a stable word. Null where the input cannot tell.
        cause: Option<&'static str>,
    },
    /// Nothing wrong: the answer of `tfknot why`.
    Dependency {
        /// The steps on the chains.
        nodes: Lazy<'a, Node<'a>>,
        /// The waits between them. With two addresses, the chain in order.
        edges: Lazy<'a, Edge<'a>>,
        /// The block whose `create_before_destroy` holds for the one asked about.
        create_before_destroy_from: Option<&'a str>,
        /// The blocks that are replaced if the one asked about is.
        replaces: &'a [String],
        /// The blocks that may be.
        may_replace: &'a [String],
    },
}

/// A step in Terraform's graph.
#[derive(Serialize, JsonSchema)]
struct Node<'a> {
    /// As the cycle error spells it.
    name: &'a str,
    /// What it works on, as `-target` and `state mv` take it.
    address: String,
    /// The step takes an object away.
    destroys: bool,
}

/// `from` waits for `to`.
#[derive(Serialize, JsonSchema)]
struct Edge<'a> {
    /// The name of the step that waits.
    from: &'a str,
    /// The name of the step that it waits for.
    to: &'a str,
    certainty: Certainty,
    /// Why, in a sentence.
    reason: report::Text,
    /// The same, as a stable word.
    rule: Reason,
    /// For a guess, the share of fitting explanations that have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    likelihood: Option<f32>,
    /// The references that make it.
    locations: Vec<Location<'a>>,
    /// Where those are in a downloaded module: the user's own argument or call that leads there.
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<Location<'a>>,
}

/// A smallest set of edges whose removal leaves no loop.
#[derive(Serialize, JsonSchema)]
struct Cut<'a> {
    /// Each as `[from, to]`.
    edges: Lazy<'a, [&'a str; 2]>,
    /// Proven smallest for these edges. Otherwise the time ran out.
    optimal: bool,
    /// No cut has fewer edges.
    lower_bound: u32,
}

/// One resource along a cascade of replacements.
#[derive(Serialize, JsonSchema)]
struct CascadeStep<'a> {
    /// The resource.
    address: &'a str,
    /// The attribute that changes in it.
    attribute: Option<&'a str>,
    /// How sure it is that the step before causes this one.
    certainty: Certainty,
}

/// One way to end a failure: the patch, then the commands, then the command that failed.
#[derive(Serialize, JsonSchema)]
struct Fix<'a> {
    /// What to do, in a sentence.
    summary: &'a str,
    /// What it takes for granted.
    assumption: Option<&'a str>,
    /// What else to know: ordering that is lost, downtime, warnings.
    notes: &'a [report::Text],
    /// The references to remove or redirect, or the blocks to edit.
    locations: Vec<Location<'a>>,
    /// A unified diff, `-p1` from `patch_directory`. Null also where it would show text that may be secret.
    patch: Option<&'a str>,
    /// From the root module: `.`, unless the patch reaches files outside it.
    patch_directory: &'a str,
    /// `--write` can make its edits, whether or not there is a patch.
    writable: bool,
    /// HCL to write by hand.
    snippet: Option<&'a str>,
    /// Commands, each as unquoted words.
    commands: &'a [report::Command],
    /// Instances known to be destroyed for good once the change goes through with this fix.
    destroys: &'a [String],
    /// Instances known to be replaced once the change goes through with this fix.
    replaces: &'a [String],
    checked: Checked,
}

/// A place in the configuration.
#[derive(Serialize, JsonSchema)]
struct Location<'a> {
    /// From the root module, with `/`.
    file: &'a str,
    /// From 1.
    line: u32,
    /// From 1, in characters.
    column: u32,
    /// The reference as written from that column on.
    text: &'a str,
    /// The file is a downloaded copy, where an edit would be lost.
    downloaded: bool,
}

impl<'a> From<&'a report::Report> for Report<'a> {
    fn from(report: &'a report::Report) -> Self {
        let covered = &report.coverage;
        Report {
            coverage: Coverage {
                summary: &covered.summary,
                roots: covered.roots,
                unchanged_roots: covered.unchanged_roots,
                unreadable_roots: &covered.unreadable_roots,
                roots_lacking_modules: &covered.roots_lacking_modules,
                order_of_destroys: covered.order_of_destroys,
            },
            schema_version: 1,
            program: report.tool.program(),
            gaps: Lazy::new(&report.gaps, |gap| Gap { summary: &gap.summary, remedy: &gap.remedy }),
            findings: Lazy::new(&report.findings, finding),
            warnings: Lazy::new(&report.warnings, finding),
        }
    }
}

fn finding(finding: &report::Finding) -> Finding<'_> {
    Finding {
        code: finding.code.name(),
        headline: &finding.headline,
        explanation: &finding.explanation,
        cause_certainty: finding.certainty,
        predicted: finding.predicted || matches!(&finding.detail, report::Detail::NameCollision(it) if it.predicted),
        root: finding.root.as_deref(),
        location: finding.location.as_ref().map(location),
        detail: detail(&finding.detail),
        fixes: Lazy::new(&finding.fixes, fix),
        prevention: finding.prevention.as_ref().map(fix),
    }
}

fn detail(detail: &report::Detail) -> Detail<'_> {
    match detail {
        report::Detail::Cycle(found) => cycle(found),
        report::Detail::SelfReference(found) => Detail::SelfReference { nodes: [node(found)] },
        report::Detail::Replacement(found) => Detail::Replacement {
            address: found.address.as_deref(),
            attributes: &found.attributes,
            creates_first: found.creates_first,
            follows_another: found.follows_another,
            cause: found.cause,
            cascade: Lazy::new(&found.cascade, |step| CascadeStep {
                address: &step.address,
                attribute: step.attribute.as_deref(),
                certainty: step.certainty,
            }),
        },
        report::Detail::NameCollision(found) => {
            Detail::NameCollision { address: found.address.as_deref(), cause: found.cause }
        }
        report::Detail::InUse(found) => Detail::InUse {
            address: found.address.as_deref(),
            used_by: &found.used_by,
            missing_waits: &found.missing_waits,
            cause: found.cause,
        },
        report::Detail::PartialDestroy(found) => Detail::PartialDestroy { gone: &found.gone, cause: found.cause },
        report::Detail::Dependency(found) => Detail::Dependency {
            nodes: Lazy::new(&found.nodes, node),
            edges: edges(found.waits()),
            create_before_destroy_from: found.create_before_destroy_from.as_deref(),
            replaces: &found.replaces,
            may_replace: &found.may_replace,
        },
    }
}

fn edges(waits: report::Waits<'_>) -> Lazy<'_, Edge<'_>> {
    let labels = Labels::full(waits);
    Lazy::new(waits.edges, move |found| edge(found, &labels))
}

fn cycle(cycle: &report::Cycle) -> Detail<'_> {
    let ends = |edge: &report::Edge| [edge.from, edge.to].map(|end| cycle.nodes[end as usize].name.as_str());
    let pair = move |&index: &u32| ends(&cycle.edges[index as usize]);
    Detail::Cycle {
        cause: cycle.cause,
        at_apply: cycle.at_apply,
        truncated: cycle.truncated,
        assumed_release: cycle.assumed_release.as_deref(),
        fixed_in: cycle.fixed_in.as_deref(),
        triggered_by: &cycle.triggered_by,
        nodes: Lazy::new(&cycle.nodes, node),
        edges: edges(cycle.waits()),
        cut: Cut {
            edges: Lazy::new(&cycle.cut.edges, pair),
            optimal: cycle.cut.optimal,
            lower_bound: cycle.cut.lower_bound,
        },
        blamed: Lazy::new(&cycle.blamed, pair),
    }
}

fn node(node: &report::Node) -> Node<'_> {
    Node { name: &node.name, address: node.address.to_string(), destroys: node.phase.destroys() }
}

fn edge<'a>(edge: &'a report::Edge, labels: &Labels<'a>) -> Edge<'a> {
    let [from, to] = [edge.from, edge.to].map(|end| labels.node(end).name.as_str());
    Edge {
        from,
        to,
        certainty: edge.certainty,
        reason: waits::sentence(labels, edge),
        rule: edge.reason,
        likelihood: edge.likelihood,
        locations: edge.locations.iter().map(location).collect(),
        via: edge.via.as_deref().map(location),
    }
}

fn fix(fix: &report::Fix) -> Fix<'_> {
    Fix {
        summary: &fix.summary,
        assumption: fix.assumption.as_deref(),
        notes: &fix.notes,
        locations: fix.locations.iter().map(location).collect(),
        patch: fix.patch.as_deref(),
        patch_directory: fix.patch.as_ref().map(|patch| &*patch.directory).filter(|it| !it.is_empty()).unwrap_or("."),
        writable: !fix.edits.is_empty(),
        snippet: fix.snippet.as_deref(),
        commands: &fix.commands,
        destroys: &fix.destroys,
        replaces: &fix.replaces,
        checked: fix.checked,
    }
}

fn location(at: &report::Location) -> Location<'_> {
    Location { file: &at.file, line: at.line, column: at.column, text: &at.text, downloaded: at.downloaded }
}
