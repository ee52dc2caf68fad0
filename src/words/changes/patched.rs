//! The changes that a patch can make.

use super::{addresses, by_hand, code, expressions, pattern, position, read, told};
use crate::edit::NewBlock;
use crate::findings::cycle::configuration::{Change, Existing, Read, References};
use crate::providers::{Part, Source};
use crate::report::{Address, Object, Text};
use crate::words::fix::Advice;
use crate::words::{address, agreeing, attribute, count, expression, keyword, listed, name, quoted, text};

pub fn change(change: &Change, is_patched: bool) -> Advice {
    match change {
        Change::Reuse { at, from } => told(
            text!(
                "in {at}, write the expression that sets {old}, in place of reading that back",
                at = position(at),
                old = expressions(&at.written)
            ),
            [same_value(at, from)],
        ),
        Change::Build { at, from, pattern: pieces } => told(
            text!(
                "in {at}, build the {from} as {form}, in place of reading it",
                at = position(at),
                from = read(from),
                form = pattern(pieces)
            ),
            [same_value(at, from)],
        ),
        Change::Narrow { at, new } => told(
            text!(
                "write {new} in place of {old} in {at}",
                new = if crate::secrets::masked(new) == *new { code(new) } else { text!("the value itself") },
                old = expressions(&at.written),
                at = position(at)
            ),
            [text!(
                "Keeps the value, and waits only for what that is made from, not for all of {whole}.",
                whole = addresses(&at.targets)
            )],
        ),
        Change::SelfRule { group } => told(
            text!("write `self = true` in the rule of {group} that lists the group's own id", group = address(group)),
            [text!("Keeps the rule as it was meant.")],
        ),
        Change::SplitMap { map, rest, keys, users, is_lost } => {
            let keys = &listed(keys.iter().map(|key| quoted(name(key))));
            let (map, users) = (&address(map), &addresses(users));
            let effect = match is_lost {
                true => {
                    text!("Loses {keys} on {users}. Every other user of {map} keeps all its entries.", keys, users, map)
                }
                false => text!("Keeps every value."),
            };
            told(
                text!(
                    "split {keys} off {map}, and give {users} the rest, as {rest}",
                    keys,
                    map,
                    users,
                    rest = address(rest)
                ),
                [effect],
            )
        }
        Change::SplitInstance { instance, block, others } => {
            let is_call = Address::parse(block).object == Object::Module;
            let init = is_call.then_some(" Run `terraform init` for the new module block.");
            let others = others.as_ref().map(|it| text!(" The other instances become {it}.", it = address(it)));
            told(
                text!(
                    "give {instance} a block of its own, {block}",
                    instance = address(instance),
                    block = address(block)
                ),
                [text!(
                    "Keeps every value, and `moved` blocks keep the objects that exist.{others}{init}",
                    others,
                    init
                )],
            )
        }
        Change::Separate { holder, part, arguments, existing } => {
            separate(holder, part, arguments, *existing, is_patched)
        }
        Change::UseAlias { users, alias, left_out } => {
            let (users, alias) = (&addresses(users), &expression(alias));
            let without = listed(left_out.iter().map(|it| quoted(attribute(it))));
            let new = (!left_out.is_empty()).then(|| text!(", a new provider block without {without}", without));
            told(
                text!("give {users} the provider {alias}{new}", users, alias, new),
                [text!(
                    "Keeps the provider's settings for every other block. Only {users} will use {alias}.",
                    users,
                    alias
                )],
            )
        }
        Change::DropDependsOn { at, still_used } => {
            let (holder, targets) = (&address(&at.holder), &addresses(&at.targets));
            let kept = (!still_used.is_empty())
                .then(|| text!(" What uses {used} still waits for that.", used = expressions(still_used)));
            told(
                text!("remove {entries} from the depends_on of {holder}", entries = expressions(&at.written), holder),
                [text!(
                    "Keeps every value, and loses an order: {holder} no longer waits for all of {targets}.{kept}",
                    holder,
                    targets,
                    kept
                )],
            )
        }
        Change::DropLabel { at } => told(
            text!("in {at}, drop what names {targets}", at = position(at), targets = addresses(&at.targets)),
            [text!("Loses {value} there, where it only describes the object.", value = expressions(&at.written))],
        ),
        Change::DropBackReference { at, other } => told(
            text!(
                "drop the optional reference to {targets} from {at}",
                targets = addresses(&at.targets),
                at = position(at)
            ),
            [text!(
                "Loses the link from {holder}, and keeps the one that {other} makes in the other direction.",
                holder = address(&at.holder),
                other = read(other)
            )],
        ),
        Change::Manual(change) => by_hand::change(change),
    }
}

fn same_value(at: &References, from: &Read) -> Text {
    let (holder, source) = (address(&at.holder), address(&from.block));
    match at.holder == from.block {
        true => text!("Keeps the value."),
        false => text!("Keeps the value. {holder} no longer waits for {source}.", holder, source),
    }
}

fn separate(block: &str, part: &Part, arguments: &[&str], existing: Existing, is_patched: bool) -> Advice {
    let (holder, argument, sibling) =
        (&address(block), &listed(arguments.iter().map(|it| quoted(attribute(it)))), &keyword(part.sibling));
    let is_one = part.arguments.iter().any(|it| it.1 == Source::Whole);
    let summary = match is_one {
        true => text!("move {argument} of {holder} into a separate {sibling} resource", argument, holder, sibling),
        false => text!("move {argument} of {holder} into {sibling} resources", argument, holder, sibling),
    };
    let effect = text!(
        "Keeps every value. {holder} is created first, and what refers to it no longer waits for its {argument}.",
        holder,
        argument
    );
    let all = (!is_one && !is_patched)
        .then(|| text!("Move all of them: the inline form and {sibling} overwrite each other.", sibling));
    let imports = match existing {
        Existing::Nothing => Text::default(),
        Existing::Imported(amount) => {
            text!(
                "The patch imports {parts} that {exist} already.",
                parts = count(amount, "part"),
                exist = agreeing(amount, "exists", "exist")
            )
        }
        Existing::ToImport => {
            text!("{holder} exists, so import the parts that it has: creating them again may fail.", holder)
        }
        Existing::NoState => text!(
            "If {holder} exists already, its parts must be imported, or creating them again may fail. Given the \
             configuration and the state, tfknot writes the <import> blocks that it can.",
            holder
        ),
    };
    told(summary, [effect, all.unwrap_or_default(), imports])
}

/// HCL that shows how to make the change by hand.
pub fn example(change: &Change) -> Option<Text> {
    let Change::Separate { holder: block, part, .. } = change else { return None };
    let mut words = block.rsplit('.');
    let (name, type_name) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let set = |block: NewBlock, &(argument, source): &(&str, Source)| match source {
        Source::Parent(attribute) => block.set(argument, format!("{type_name}.{name}.{attribute}")),
        Source::Text(text) => block.set(argument, crate::edit::quoted(text)),
        Source::Whole => block.set(argument, part.argument.to_uppercase()),
        Source::Element => block.set(argument, format!("ONE_OF_{}", part.argument.to_uppercase())),
        Source::ElementOf(field) => block.set(argument, format!("ONE_OF_{}", field.to_uppercase())),
        Source::Field(field) => block.set(argument, field.to_uppercase()),
    };
    let block = part.arguments.iter().fold(NewBlock::new("resource", &[part.sibling, name]), set);
    let has_fields = !part.arguments.iter().any(|it| matches!(it.1, Source::Whole | Source::Element));
    Some(expression(format!("{}\n", if has_fields { block.line("# ...") } else { block })))
}
