//! Moves a part of a resource, such as its inline rules or its policy, into resources of its own.

use itertools::Itertools;
use regex::Regex;

use super::drop::is_mirrored;
use super::import;
use crate::edit::{Declared, Edits, NewBlock, Written, quoted};
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, free_name, holds, managed_type};
use crate::findings::cycle::configuration::{Change, Existing, cost};
use crate::lexical::name_length;
use crate::model::config::Item;
use crate::model::syntax::{Block, Expr, ExprKind};
use crate::providers::arguments::{self, RULE_SOURCES};
use crate::providers::{self, Kind, Part, Source};
use crate::source::Span;

/// One resource to add.
#[derive(Clone)]
pub struct Sibling<'b> {
    pub part: &'b Part,
    pub arguments: Vec<Argument<'b>>,
    /// Nested blocks as they are written, each with its name there if that is another.
    blocks: Vec<(Span, Option<&'b str>)>,
    comments: String,
    /// Its own `count` or `for_each`.
    repetition: Option<String>,
    /// The condition on which it exists.
    condition: Option<Span>,
}

#[derive(Clone)]
pub struct Argument<'b> {
    pub name: &'b str,
    pub text: String,
    /// The field of the part that it comes from, empty for the part itself, and its expression.
    pub source: Option<(&'b str, &'b Expr)>,
}

pub fn separate<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Proposal<'a>> {
    let part = flow.part(site)?;
    // A resource that joins the two would only repeat what the other side says.
    let cost = if arguments::only_joins(part.sibling) && is_mirrored(flow, site) { cost::LINK } else { cost::SEPARATE };
    let parent = site.declared()?;
    let mut parts = flow.context.providers.parts(site.managed_type()?).to_vec();
    parts.retain(|it| {
        it.sibling == part.sibling && !matches!(parent.written(it.argument.split('.')), Written::Missing(_))
    });
    let arguments = parts.iter().map(|it| it.argument).collect();
    let change = |existing| Change::Separate { holder: site.holder(), part, arguments, existing };
    Some(match edits(flow, site, &parent, &parts) {
        Some((edits, existing, count)) => {
            change(existing).by(edits, cost + (count as u32).min(4) + 4 * u32::from(existing == Existing::ToImport))
        }
        None => Proposal { cost: cost.max(cost::DROP_LABEL - 2), ..change(import::without_edits(flow, site)).into() },
    })
}

/// Also tells what exists already, and how many resources are added.
fn edits<'a>(
    flow: &Flow<'a>,
    site: &Site<'a>,
    parent: &Declared<'a>,
    parts: &[Part],
) -> Option<(Edits<'a>, Existing, usize)> {
    let (providers, type_name) = (flow.context.providers, site.managed_type()?);
    let moved = parts.first().filter(|_| site.item.overrides.is_empty())?;
    let schema = providers.resource(moved.sibling)?;
    let (mut siblings, mut edits, mut ignored) = (Vec::<Sibling>::new(), Edits::default(), Vec::new());
    for part in parts {
        let (new, spans) = siblings_of(parent, part, schema)?;
        // Unless the provider computes the part, the parent would take away what it does not list.
        let is_computed = providers.resource(type_name)?.get(part.argument)?.computed;
        ignored.extend((!is_computed).then(|| part.argument.replace('.', "[0].")));
        edits = edits.and(spans.iter().map(|&span| parent.remove(parent.with_comments(span))).collect::<Option<_>>()?);
        for sibling in new {
            match siblings.iter_mut().find(|other| other.can_take(&sibling)) {
                Some(other) => other.arguments.extend(sibling.arguments.into_iter().filter(|it| it.source.is_some())),
                None => siblings.push(sibling),
            }
        }
    }
    // A plan must know the count, and a value from the loop is known only once that is applied.
    let looped = Site::all(site.config, site.id.call, site.id.item).filter(|it| flow.holds(it)).collect_vec();
    if looped
        .iter()
        .any(|it| siblings.iter().filter_map(|it| it.condition).any(|condition| holds(condition, it.reference.span)))
    {
        return None;
    }
    if !ignored.is_empty() {
        edits = edits.and(parent.add_to_lifecycle("ignore_changes", &ignored)?);
    }
    let mut names = Vec::new();
    for sibling in &siblings {
        let own = parent.block.labels.last()?;
        let is_one = siblings.len() == 1;
        let stem = if is_one { own.clone() } else { format!("{own}_{}", sibling.part.argument) };
        let name = free_name(site.module, moved.sibling, &stem, &names);
        edits = edits.and(parent.append(format!("{}{}", sibling.comments, sibling.block(parent, &name, schema)?))?);
        names.push(name);
    }
    edits = edits.and(redirect_readers(site, parts, &siblings, &names)?);
    if arguments::grants_access(moved.sibling) {
        let is_early = |sibling: &Sibling| {
            let sources = || {
                sibling
                    .arguments
                    .iter()
                    .filter_map(|it| Some(it.source?.1.span))
                    .chain(sibling.blocks.iter().map(|it| it.0))
            };
            !sibling.is_repeated() && !looped.iter().any(|it| sources().any(|span| holds(span, it.reference.span)))
        };
        let early = siblings.iter().zip(&names).filter(|(sibling, _)| is_early(sibling));
        edits = edits.and(keep_order(site, &early.map(|(_, name)| format!("{}.{name}", moved.sibling)).collect_vec()));
    }
    let (imports, existing) = import::existing(flow, site, parent, siblings.iter().zip(&names).collect());
    Some((edits.and(imports), existing, siblings.len()))
}

/// What reads a part of the parent would get the provider's default until the next refresh, so it reads the new resource.
fn redirect_readers<'a>(site: &Site<'a>, parts: &[Part], siblings: &[Sibling], names: &[String]) -> Option<Edits<'a>> {
    let reads = (0..site.module.items.len() as u32).flat_map(|item| Site::all(site.config, site.id.call, item));
    let reads = reads.filter(|read| read.reference.target == site.item.name);
    let redirect = |(read, part): (Site<'a>, &Part)| {
        let ([sibling], [name]) = (siblings, names) else { return None };
        let (whole, _) = part.arguments.iter().find(|it| it.1 == Source::Whole && !sibling.is_repeated())?;
        let written = read.written();
        let (key, rest) = written.strip_prefix(&site.item.name)?.split_once(&format!(".{}", part.argument))?;
        read.declared()?.replace(read.reference.span, format!("{}.{name}{key}.{whole}{rest}", part.sibling))
    };
    reads
        .filter_map(|read| Some((read, parts.iter().find(|part| read.attribute() == Some(part.argument))?)))
        .map(redirect)
        .collect()
}

/// The resources that use the parent have waited for its parts too, and go on waiting for those outside the loop.
fn keep_order<'a>(site: &Site<'a>, early: &[String]) -> Edits<'a> {
    let is_user = |item: &&Item| {
        let names_parent = item.references.iter().any(|reference| reference.target == site.item.name);
        !early.is_empty() && item.name != site.item.name && managed_type(item).is_some() && names_parent
    };
    let users = site.module.items.iter().filter(is_user);
    users.filter_map(|item| Declared::new(site.module, item)?.add_depends_on(early)).collect()
}

/// The resources that take the place of a part, and where that is written. `None` if it is too dynamic to move.
fn siblings_of<'b>(
    parent: &'b Declared,
    part: &'b Part,
    schema: &providers::Block,
) -> Option<(Vec<Sibling<'b>>, Vec<Span>)> {
    let body = &parent.block.body;
    let key = [("count", "[count.index]"), ("for_each", "[each.key]")].iter().find(|it| body.value(it.0).is_some());
    let fixed = part.arguments.iter().filter_map(|&(name, source)| {
        let text = match source {
            Source::Parent(attribute) => format!("{}{}.{attribute}", parent.item.name, key.map_or("", |it| it.1)),
            Source::Text(text) if schema.get(name)?.kind == Kind::Bool => text.to_owned(),
            Source::Text(text) => quoted(text),
            _ => return None,
        };
        Some(Argument { name, text, source: None })
    });
    let base = Sibling {
        part,
        arguments: fixed.collect(),
        blocks: Vec::new(),
        comments: String::new(),
        repetition: None,
        condition: None,
    };
    let taker = |wanted: Source| part.arguments.iter().find(|it| it.1 == wanted).map(|it| it.0);
    match parent.written(part.argument.split('.')) {
        Written::Missing(_) => None,
        Written::Argument(argument) => {
            let base = Sibling { comments: comments(parent, argument.span, &[argument.span]), ..base };
            let siblings = match (taker(Source::Whole), taker(Source::Element)) {
                (Some(name), _) => vec![base.for_value(parent, name, &argument.value)],
                (_, name) => base.for_elements(parent, name?, "", &argument.value)?,
            };
            Some((siblings, vec![argument.span]))
        }
        Written::Block(_) | Written::Dynamic(_) => {
            let blocks = body.blocks.iter().filter(|block| block.made_kind() == part.argument).collect_vec();
            let spans = blocks.iter().map(|block| block.span).collect_vec();
            let siblings = match taker(Source::Whole) {
                Some(name) => vec![
                    Some(Sibling { blocks: spans.iter().map(|&span| (span, None)).collect(), ..base })
                        .filter(|_| name == part.argument)?,
                ],
                None => blocks
                    .iter()
                    .map(|block| base.for_block(parent, block, schema))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            };
            Some((siblings, spans)).filter(|(_, spans)| !spans.is_empty())
        }
    }
}

impl<'b> Sibling<'b> {
    fn with(mut self, parent: &Declared, name: &'b str, field: &'b str, value: &'b Expr) -> Sibling<'b> {
        self.arguments.push(Argument { name, text: parent.text(value.span).to_owned(), source: Some((field, value)) });
        self
    }

    /// Where the part may be null, the resource exists only if it is not.
    fn for_value(mut self, parent: &Declared, name: &'b str, mut value: &'b Expr) -> Sibling<'b> {
        if let ExprKind::Conditional(parts) = &value.unwrapped().kind
            && let Some(null) = parts[1..].iter().position(|it| matches!(it.kind, ExprKind::Null))
        {
            self.repetition = Some(format!("count = {} ? {} : {}", parent.text(parts[0].span), null, 1 - null));
            (self.condition, value) = (Some(parts[0].span), &parts[2 - null]);
        }
        self.with(parent, name, "", value)
    }

    /// One for each element of a list that is written out, and else one that counts over it.
    fn for_elements(
        mut self,
        parent: &Declared,
        name: &'b str,
        field: &'b str,
        list: &'b Expr,
    ) -> Option<Vec<Sibling<'b>>> {
        let Some(elements) = list.as_list() else {
            let text = format!("tolist({})[count.index]", parent.text(list.span));
            self.arguments.push(Argument { name, text, source: Some((field, list)) });
            let repetition = Some(format!("count = length({})", parent.text(list.span)));
            return Some(vec![Sibling { repetition, ..self }]);
        };
        // In 0.11 an entry may be a whole list.
        let is_one = |it: &Expr| !it.unwrapped().has_splat() && !matches!(it.unwrapped().kind, ExprKind::Call(..));
        elements
            .iter()
            .map(|element| is_one(element).then(|| self.clone().with(parent, name, field, element)))
            .collect()
    }

    /// The resources for its `content` repeat over its collection.
    fn for_dynamic(&self, parent: &Declared, block: &'b Block, schema: &providers::Block) -> Option<Vec<Sibling<'b>>> {
        let (all, content) = (parent.text(block.body.value("for_each")?.span), block.body.blocks_of("content").next()?);
        let iterator = block.body.value("iterator").and_then(Expr::as_address).unwrap_or(block.made_kind().to_owned());
        let item = Regex::new(&format!(r"(^|[^\w.-]){}\.(key|value)\b", regex::escape(&iterator))).ok()?;
        // A field that is null for some items would make a resource with nothing to do. A set's keys may be unknown.
        if parent.text(content.span).contains("null") || all.contains("toset(") || !content.body.blocks.is_empty() {
            return None;
        }
        let mut siblings = self.for_block(parent, content, schema)?;
        for sibling in &mut siblings {
            let repetition = format!("for_each = {{ for key, value in {all} : key => value }}");
            sibling.repetition.replace(repetition).is_none().then_some(())?;
            sibling
                .arguments
                .iter_mut()
                .for_each(|it| it.text = item.replace_all(&it.text, "${1}each.$2").into_owned());
        }
        siblings.first_mut()?.comments.insert_str(0, &comments(parent, block.span, &[block.span]));
        Some(siblings)
    }

    fn for_block(&self, parent: &Declared, block: &'b Block, schema: &providers::Block) -> Option<Vec<Sibling<'b>>> {
        if block.kind == "dynamic" {
            return self.for_dynamic(parent, block, schema);
        }
        let (part, fields) = (self.part, &block.body.attributes);
        let listed = part
            .arguments
            .iter()
            .find_map(|it| if let Source::ElementOf(field) = it.1 { Some((it.0, field)) } else { None });
        let source_of = |field: &str| RULE_SOURCES.iter().position(|names| listed.is_some() && names.contains(&field));
        let with_fields = |sibling: Sibling<'b>, source: Option<usize>| {
            let is_set =
                |value: &Expr| value.as_list().is_none_or(|it| !it.is_empty()) && value.as_bool() != Some(false);
            let mut chosen =
                fields.iter().filter(|it| source_of(&it.name) == source && listed.is_none_or(|list| list.1 != it.name));
            chosen.try_fold(sibling, |sibling, field| match source.is_none() || is_set(&field.value) {
                true => Some(sibling.with(parent, part.argument_for(&field.name, schema)?, &field.name, &field.value)),
                false => Some(sibling),
            })
        };
        let moved = |inner: &'b Block| match part.argument_for(inner.made_kind(), schema)? {
            name if name == inner.made_kind() => Some((inner.span, None)),
            name => fits(inner, schema.get(name)?.nested.as_deref()?).then_some((inner.span, Some(name))),
        };
        let blocks = block.body.blocks.iter().map(moved).collect::<Option<Vec<_>>>()?;
        let written = fields.iter().map(|field| field.span).chain(blocks.iter().map(|it| it.0)).sorted().collect_vec();
        let common = with_fields(Sibling { blocks, ..self.clone() }, None)?;
        let mut siblings = vec![common.clone()];
        if let Some((name, field)) = listed {
            siblings = (0..RULE_SOURCES.len())
                .map(|source| with_fields(common.clone(), Some(source)))
                .collect::<Option<_>>()?;
            siblings.retain(|sibling| sibling.arguments.len() > common.arguments.len());
            if let Some(list) = block.body.value(field) {
                siblings.extend(common.for_elements(parent, name, field, list)?);
            }
        }
        siblings.first_mut()?.comments = comments(parent, block.span, &written);
        Some(siblings)
    }

    /// Whether one resource holds both parts, as it does for settings that each have an argument there.
    fn can_take(&self, other: &Sibling) -> bool {
        let is_whole = |it: &Sibling| it.part.arguments.iter().any(|it| it.1 == Source::Whole);
        let agrees = |it: &Argument| {
            self.arguments.iter().all(|own| own.name != it.name || own.source.is_none() && own.text == it.text)
        };
        is_whole(self)
            && is_whole(other)
            && self.repetition == other.repetition
            && other.blocks.is_empty()
            && other.arguments.iter().all(agrees)
    }

    pub fn is_repeated(&self) -> bool {
        self.repetition.is_some()
    }

    /// `None` if it would lack a required argument, or need two kinds of repetition.
    fn block(&self, parent: &Declared, name: &str, schema: &providers::Block) -> Option<NewBlock> {
        let inherited = parent.block.body.attributes.iter().filter(|it| match it.name.as_str() {
            "count" | "for_each" | "provider" => true,
            name => {
                name == "region"
                    && schema.get(name).is_some_and(|it| it.optional)
                    && self.arguments.iter().all(|it| it.name != name)
            }
        });
        let inherited = inherited.collect_vec();
        let mut block = NewBlock::new("resource", &[self.part.sibling, name]);
        if let Some(repetition) = &self.repetition {
            inherited.iter().all(|it| !matches!(&*it.name, "count" | "for_each")).then_some(())?;
            block = block.line(repetition);
        }
        block = inherited.iter().fold(block, |block, it| block.line(parent.text(it.span))).gap();
        // 0.11 needs the interpolation, and a file that is written for it shows that.
        let is_legacy = parent.text(parent.block.span).contains("\"${")
            && self.arguments.iter().any(|it| is_interpolated(&it.text));
        for Argument { name, text, source } in &self.arguments {
            let is_reference = source.is_none() && text.starts_with(&parent.item.name);
            block = block.set(name, if is_legacy && is_reference { format!("\"${{{text}}}\"") } else { text.clone() });
        }
        let renamed = |&(span, name): &(Span, Option<&str>)| match (parent.text(span), name) {
            (text, Some(name)) => format!("{name}{}", &text[name_length(text)..]),
            (text, None) => text.to_owned(),
        };
        let blocks = self.blocks.iter().map(renamed).collect_vec();
        let has =
            |name: &str| self.arguments.iter().any(|it| it.name == name) || blocks.iter().any(|it| it.contains(name));
        let is_complete = schema.attributes.iter().all(|it| !it.required || has(&it.name));
        is_complete.then(|| blocks.iter().fold(block, |block, inner| block.gap().line(inner)))
    }
}

/// Whether a block that is written for one schema holds under another.
fn fits(block: &Block, schema: &providers::Block) -> bool {
    let nested =
        |inner: &Block| schema.get(&inner.kind).and_then(|it| it.nested.as_deref()).is_some_and(|it| fits(inner, it));
    block.kind != "dynamic"
        && block
            .body
            .attributes
            .iter()
            .all(|it| schema.get(&it.name).is_some_and(|it| it.is_argument() && !it.is_block))
        && block.body.blocks.iter().all(nested)
}

fn is_interpolated(text: &str) -> bool {
    text.strip_prefix("\"${").and_then(|rest| rest.strip_suffix("}\"")).is_some_and(|inner| !inner.contains('}'))
}

/// The comments above, inside and after a part, each on a line. `written` is its code, in order.
fn comments(parent: &Declared, part: Span, written: &[Span]) -> String {
    let text = &parent.module.files[part.file as usize].text;
    let line_end = part.end as usize + text[part.end as usize..].find('\n').unwrap_or_default();
    let inner = written.iter().flat_map(|span| [span.start as usize, span.end as usize]);
    let gaps = [parent.with_comments(part).start as usize].into_iter().chain(inner).chain([line_end]).tuples();
    let lines = gaps.flat_map(|(start, end)| text[start..end].lines());
    lines.filter_map(|line| Some(format!("{}\n", line[line.find(['#', '/'])?..].trim_end()))).collect()
}
