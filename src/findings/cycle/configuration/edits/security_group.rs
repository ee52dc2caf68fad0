//! Turns all the inline rules of an AWS security group into resources.

use itertools::Itertools;

use crate::edit::{Edits, NewBlock};
use crate::findings::cycle::configuration::Change;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::site::Site;
use crate::providers::arguments::SECURITY_GROUP_RULES;
use crate::read::config::syntax::{self, Attribute, Block, ExprKind};

const SHARED: [&str; 4] = ["description", "from_port", "to_port", "protocol"];
const RANGES: [&str; 3] = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"];

type Arguments<'a> = Vec<(&'a str, String)>;

/// `None` for a group that is repeated, overridden or in JSON, or whose rules are computed.
pub fn separate<'a>(site: &Site<'a>) -> Option<Proposal<'a>> {
    let (holder, file) = (site.declared()?, site.file());
    let group = &holder.block;
    let is_rule = |name: &str| SECURITY_GROUP_RULES.arguments.contains(&name);
    let is_hard = |attribute: &Attribute| is_rule(&attribute.name) || matches!(&*attribute.name, "count" | "for_each");
    if syntax::is_json(file) || !site.item.overrides.is_empty() || group.body.attributes.iter().any(is_hard) {
        return None;
    }
    let rules: Vec<_> = group.body.blocks.iter().filter(|block| is_rule(block.made_kind())).collect();
    let id = format!("{}.id", site.item.name);
    // 0.11 needs the interpolation, and a file that is written for it shows that here.
    let is_interpolated = file.text[..site.reference.span.start as usize].ends_with("${");
    let id = if is_interpolated { format!("\"${{{id}}}\"") } else { id };
    let (mut edits, mut taken) = (Edits::default(), Vec::new());
    for rule in &rules {
        let mut comments = comments(&file.text, rule);
        for source in sources(site, rule)? {
            let mut arguments = copied(site, group, &["provider", "region"]);
            arguments.extend([("type", format!("\"{}\"", rule.kind)), ("security_group_id", id.clone())]);
            arguments.extend(copied(site, rule, &SHARED).into_iter().chain(source));
            arguments.extend(copied(site, group, &["depends_on"]));
            let name = free_name(site, &format!("{}_{}", group.labels.last()?, rule.kind), &mut taken);
            let block = NewBlock::new("resource", &[SECURITY_GROUP_RULES.separate_type, &name]);
            let block = arguments.iter().fold(block, |block, (name, value)| block.set(name, value));
            edits = edits.and(holder.append(format!("{}{block}", std::mem::take(&mut comments)))?);
        }
        edits = edits.and(holder.remove(rule.span)?);
    }
    Some(Change::Separate { holder: site.holder(), part: &SECURITY_GROUP_RULES }.by(Some(edits)))
}

/// A rule resource takes address ranges, or the group itself, or one other group.
fn sources(site: &Site, rule: &Block) -> Option<Vec<Arguments<'static>>> {
    let is_known =
        |name: &str| SHARED.contains(&name) || RANGES.contains(&name) || matches!(name, "self" | "security_groups");
    if rule.kind == "dynamic" || !rule.body.attributes.iter().all(|attribute| is_known(&attribute.name)) {
        return None;
    }
    let mut ranges = copied(site, rule, &RANGES);
    ranges.retain(|(_, value)| value != "[]");
    let mut sources = Vec::from_iter(Some(ranges).filter(|ranges| !ranges.is_empty()));
    if rule.body.value("self").map_or(Some(false), |value| value.as_bool())? {
        sources.push(vec![("self", "true".to_owned())]);
    }
    for other in rule.body.value("security_groups").map_or(Some(&[][..]), |groups| groups.as_list())? {
        // In 0.11 an entry may be a whole list.
        if other.unwrapped().has_splat() || matches!(other.unwrapped().kind, ExprKind::Call(..)) {
            return None;
        }
        sources.push(vec![("source_security_group_id", site.module.text(other.span).to_owned())]);
    }
    Some(sources).filter(|sources| !sources.is_empty())
}

/// The arguments of those names that the block has, as they are written.
fn copied(site: &Site, block: &Block, names: &[&'static str]) -> Arguments<'static> {
    let copy = |&name: &&'static str| Some((name, site.module.text(block.body.value(name)?.span).to_owned()));
    names.iter().filter_map(copy).collect()
}

/// The comments between a rule's arguments, each on a line.
fn comments(text: &str, rule: &Block) -> String {
    let whole = rule.span.range();
    let opening = whole.start + text[whole.clone()].find('{').map_or(0, |brace| brace + 1);
    let line_end = whole.end + text[whole.end..].find('\n').unwrap_or_default();
    let inner =
        rule.body.attributes.iter().flat_map(|attribute| [attribute.span.start as usize, attribute.span.end as usize]);
    let gaps = [opening].into_iter().chain(inner).chain([whole.end - 1, whole.end, line_end]).tuples();
    let lines = gaps.flat_map(|(start, end)| text[start..end].lines()).map(|line| line.trim_start_matches(',').trim());
    lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

fn free_name(site: &Site, stem: &str, taken: &mut Vec<String>) -> String {
    let is_free = |name: &String| {
        !taken.contains(name) && site.module.item(&format!("{}.{name}", SECURITY_GROUP_RULES.separate_type)).is_none()
    };
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let name = std::iter::once(stem.to_owned()).chain(numbered).find(is_free).unwrap_or_default();
    taken.push(name.clone());
    name
}
