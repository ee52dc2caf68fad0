//! The meaning of each kind of expression.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::origin::{CountedList, Marks, Origin};
use super::{Budget, Data, Instance, Value, functions, operators, types};
use crate::model::syntax::{Expr, ExprKind, Makes, Operator, Step};
use crate::source::Span;

/// What the names in an expression stand for.
pub trait Names {
    /// The value of the name that a traversal starts with, and how many of its steps belong to that name.
    fn reference(&self, root: &str, steps: &[Step]) -> (Value, usize);

    /// The result of a function that the language itself lacks, or that reads files.
    fn function(&self, _name: &str, _arguments: &[Value]) -> Option<Value> {
        None
    }

    /// Whether `try` and `can` are unknown only where their result is, and not where anything that they name is.
    fn has_precise_try(&self) -> bool {
        true
    }

    /// Is told each result that does not depend on `count`, `each` or an iterator around it.
    fn remember(&self, _span: Span, _value: &Value) {}

    fn recall(&self, _span: Span) -> Option<Value> {
        None
    }

    /// `None` if the instance has no such attribute.
    fn attribute(&self, instance: &Arc<Instance>, name: &str) -> Option<Value> {
        Some(Value::unknown((&instance.address, name)))
    }

    /// All attributes of an instance, as a map if their names are known.
    fn attributes(&self, instance: &Arc<Instance>) -> Value {
        Value::unknown(&instance.address)
    }
}

/// The value of an expression. It is unknown where Terraform would report an error, and past the limits.
pub fn expression(expr: &Expr, names: &dyn Names, budget: &Budget) -> Value {
    Scope::new(names, budget).whole(expr)
}

pub(super) enum Failure {
    /// Terraform would report an error, which `try` and `can` catch. It holds the unknown value to go on with.
    Invalid(Value),
    PastLimit,
}

pub(super) type Outcome = Result<Value, Failure>;

pub(super) fn invalid<'v>(operands: impl IntoIterator<Item = &'v Value>) -> Failure {
    let add = |all: Value, operand: &Value| {
        Value::unknown((all.fingerprint(), operand.fingerprint())).with(&all.marks).with(&operand.marks)
    };
    Failure::Invalid(operands.into_iter().fold(Value::unknown("invalid"), add))
}

pub(super) struct Scope<'a> {
    pub names: &'a dyn Names,
    pub budget: &'a Budget,
    /// The iterators of `for` expressions and `dynamic` blocks, innermost last.
    pub bound: Vec<(String, Value)>,
    /// The outermost of what the expression at hand has read: 0 for `count` and `each`, then each iterator from 1.
    outermost: usize,
}

impl<'a> Scope<'a> {
    pub fn new(names: &'a dyn Names, budget: &'a Budget) -> Scope<'a> {
        Scope { names, budget, bound: Vec::new(), outermost: usize::MAX }
    }

    pub fn whole(&mut self, expr: &Expr) -> Value {
        match self.budget.apart(|| self.value(expr)) {
            Ok(value) | Err(Failure::Invalid(value)) => value,
            // It equals no value of another evaluation.
            Err(Failure::PastLimit) => Value::unknown((expr.span, std::ptr::from_ref(self.budget))),
        }
    }

    pub fn spend(&self, steps: usize) -> Result<(), Failure> {
        self.budget.spend(steps).then_some(()).ok_or(Failure::PastLimit)
    }

    pub fn value(&mut self, expr: &Expr) -> Outcome {
        // Each instance of a block would else go through the same list again.
        let is_costly = matches!(expr.kind, ExprKind::Call(..) | ExprKind::For { .. }) || expr.has_splat();
        if let Some(known) = is_costly.then(|| self.names.recall(expr.span)).flatten() {
            return Ok(known);
        }
        let outer = std::mem::replace(&mut self.outermost, usize::MAX);
        let outcome = self.budget.nested(|| self.by_kind(expr)).unwrap_or(Err(Failure::PastLimit));
        if let Some(value) = outcome.as_ref().ok().filter(|_| is_costly && self.outermost > self.bound.len()) {
            self.names.remember(expr.span, value);
        }
        self.outermost = self.outermost.min(outer);
        outcome
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Value>, Failure> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr)?);
        }
        // Each is read at least once by what takes them.
        self.spend(values.iter().filter_map(Value::as_text).map(|text| text.len() / 64).sum())?;
        Ok(values)
    }

    /// For an expression that Terraform may never evaluate: an error in it is just one more unknown.
    pub fn possible(&mut self, expr: &Expr) -> Outcome {
        match self.value(expr) {
            Err(Failure::Invalid(unknown)) => Ok(unknown),
            other => other,
        }
    }

    fn by_kind(&mut self, expr: &Expr) -> Outcome {
        match &expr.kind {
            ExprKind::Null => Ok(Value::NULL),
            ExprKind::Bool(flag) => Ok(Value::from(*flag)),
            ExprKind::Number(number) => Ok(Value::from(*number)),
            ExprKind::Text(text) => self.spend(text.len() / 64).map(|()| text.as_str().into()),
            ExprKind::Parenthesis(inner) => self.value(inner),
            ExprKind::Template(parts) if parts.len() == 1 => self.value(&parts[0]),
            ExprKind::Template(parts) => self.values(parts).and_then(joined),
            ExprKind::List(items) => self.values(items).map(Value::list),
            ExprKind::Object(entries) => self.object(entries),
            ExprKind::Traversal(root, steps) => self.traversal(root, steps),
            ExprKind::Access(base, steps) => self.value(base).and_then(|base| self.steps(base, steps)),
            ExprKind::Call(name, arguments) => functions::call(self, name, arguments),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::For { names, collection, parts, makes } => self.repeat(names, collection, parts, *makes),
            ExprKind::Operation(operator @ (Operator::And | Operator::Or), operands) => self.logic(*operator, operands),
            ExprKind::Operation(operator, operands) => {
                self.values(operands).and_then(|operands| operators::apply(*operator, &operands))
            }
        }
    }

    /// One operand that settles the result does so whatever the other is.
    fn logic(&mut self, operator: Operator, operands: &[Expr]) -> Outcome {
        let (settles, mut values) = (operator == Operator::Or, Vec::new());
        for operand in operands {
            let value = if values.is_empty() { self.value(operand) } else { self.possible(operand) }?;
            if operators::truth(&value) == Some(settles) {
                return Ok(Value::from(settles).with(&value.marks));
            }
            values.push(value);
        }
        operators::apply(operator, &values)
    }

    fn object(&mut self, entries: &[(Expr, Expr)]) -> Outcome {
        let mut pairs = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            pairs.push((self.value(key)?, self.value(value)?));
        }
        keyed(pairs, Makes::Map)
    }

    fn conditional(&mut self, [condition, yes, no]: &[Expr; 3]) -> Outcome {
        let condition = self.value(condition)?;
        if condition.is_unknown() {
            let options = [self.possible(yes)?, self.possible(no)?];
            let is_same = options[0].fingerprint() == options[1].fingerprint() && !condition.is_after_apply();
            return Ok(if is_same { options[0].clone() } else { Value::either(&condition, &options) });
        }
        let is_yes = operators::truth(&condition).ok_or_else(|| invalid([&condition]))?;
        let mut chosen = self.value(if is_yes { yes } else { no })?;
        if chosen.members().chain([&chosen]).any(|it| matches!(it.data, Data::Bool(_) | Data::Number(_))) {
            self.spend(chosen.size() / 16)?;
            chosen = types::unified_with(chosen, &self.possible(if is_yes { no } else { yes })?);
        }
        Ok(chosen.with(&condition.marks.without_lengths()))
    }

    fn traversal(&mut self, root: &str, steps: &[Step]) -> Outcome {
        let ((start, used), level) = match self.bound.iter().rposition(|(name, _)| name == root) {
            Some(at) => ((self.bound[at].1.clone(), 0), at + 1),
            None => (self.names.reference(root, steps), if matches!(root, "count" | "each") { 0 } else { usize::MAX }),
        };
        self.outermost = self.outermost.min(level);
        self.steps(start, &steps[used..])
    }

    /// Whether a name in the expression, up to its first computed key, stands for something not known until the apply.
    pub fn names_after_apply(&mut self, expr: &Expr) -> bool {
        let mut found = false;
        if let ExprKind::Traversal(root, steps) = &expr.kind {
            let is_fixed = |step: &&Step| match step {
                Step::Index(index) => index.as_key().is_some(),
                other => matches!(other, Step::Name(_)),
            };
            let named =
                self.traversal(root, &steps[..steps.iter().take_while(is_fixed).count()]).unwrap_or(Value::NULL);
            found = named
                .members()
                .chain([&named])
                .any(|it| self.spend(1).is_ok() && self.opened(it.clone()).is_after_apply());
        }
        expr.for_each_part(|part| found = found || self.names_after_apply(part));
        found
    }

    fn steps(&mut self, mut value: Value, mut steps: &[Step]) -> Outcome {
        while let [step, rest @ ..] = steps {
            steps = rest;
            value = match step {
                Step::Name(name) => self.member(&value, &name.as_str().into())?,
                Step::Index(index) => match self.value(index)? {
                    key if key.is_unknown() && !rest.is_empty() && value.members().next().is_some() => {
                        return self
                            .budget
                            .nested(|| self.of_any_member(&value, &key, rest))
                            .unwrap_or(Err(Failure::PastLimit));
                    }
                    key => self.member(&value, &key)?,
                },
                Step::Splat(_) => {
                    let inner;
                    (inner, steps) = rest.split_at(step.reach(rest));
                    self.budget.nested(|| self.splat(value, inner)).unwrap_or(Err(Failure::PastLimit))?
                }
            };
        }
        Ok(value)
    }

    /// `collection[key].steps` for an unknown key. It stays the same while those parts of the members do.
    fn of_any_member(&mut self, collection: &Value, key: &Value, steps: &[Step]) -> Outcome {
        let mut options = Vec::new();
        for (name, member) in members(collection).into_iter().flatten() {
            self.spend(1)?;
            match self.steps(member, steps) {
                Ok(option) => options.extend([name, option]),
                Err(Failure::Invalid(_)) => {}
                Err(Failure::PastLimit) => return Err(Failure::PastLimit),
            }
        }
        Ok(Value::either(key, &options))
    }

    fn splat(&mut self, value: Value, steps: &[Step]) -> Outcome {
        let items = match &value.data {
            Data::Unknown(_) => return Ok(Value::computed("*", [&self.steps(any_member(&value).1, steps)?])),
            Data::Null => &[],
            _ => value.items().unwrap_or(std::slice::from_ref(&value)),
        };
        self.spend(items.len())?;
        let results: Vec<_> = items.iter().map(|item| self.steps(item.clone(), steps)).try_collect()?;
        Ok(Value::list(results).with(&value.marks))
    }

    /// `collection[key]`
    pub fn member(&self, collection: &Value, key: &Value) -> Outcome {
        let found = match &collection.data {
            Data::Unknown(_) => Some(Value::computed("[]", [collection, key])),
            _ if key.is_unknown() => Some(Value::either(key, [collection])),
            Data::List(items) => key.to_index().and_then(|index| items.members.get(index).cloned()),
            Data::Map(entries) => key.to_text().and_then(|key| entries.members.get(&key).cloned()),
            Data::Instance(instance) => key.to_text().and_then(|name| self.names.attribute(instance, &name)),
            _ => None,
        };
        let found = found.ok_or_else(|| invalid([collection, key]))?;
        Ok(found.with(&collection.marks.without_lengths()).with(&key.marks.without_lengths()))
    }

    /// An instance as a map, for what reads all of it.
    pub fn opened(&self, value: Value) -> Value {
        if let Data::Instance(it) = &value.data { self.names.attributes(it).with(&value.marks) } else { value }
    }

    fn repeat(&mut self, names: &[String], collection: &Expr, parts: &[Expr], makes: Makes) -> Outcome {
        let collection = self.value(collection).map(|collection| self.opened(collection))?;
        let members = members(&collection).ok_or_else(|| invalid([&collection]))?;
        self.spend(members.len())?;
        let outer = self.bound.len();
        let mut rows = Rows { marks: collection.marks.clone(), ..Rows::default() };
        if collection.is_unknown() {
            rows.unknown_by.push(collection.clone());
        }
        for (key, member) in members {
            self.bound.extend(names.iter().rev().cloned().zip([member, key]));
            let added = self.add_row(parts, makes, &mut rows);
            self.bound.truncate(outer);
            added?;
        }
        if !rows.unknown_by.is_empty() {
            return Ok(Value::either(&Value::computed("for", &rows.unknown_by), &rows.cells).with(&rows.marks));
        }
        // A map that is keyed by position stands for its list, as the list's length does.
        if let (Makes::Map, Data::List(items), [_, _]) = (makes, &collection.data, names)
            && rows.cells.iter().step_by(2).map(Value::to_index).eq((0..items.members.len()).map(Some))
        {
            rows.marks.add(&Marks::of(Origin::Length(Arc::new(CountedList::of(&collection, &items.members)))));
        }
        let made = match makes {
            Makes::List => Value::list(rows.cells),
            Makes::Text => joined(rows.cells)?,
            Makes::Map if !rows.cells.iter().step_by(2).filter_map(Value::to_text).all_unique() => {
                return Err(invalid([&collection]));
            }
            Makes::Map | Makes::Groups => keyed(rows.cells.into_iter().tuples().collect(), makes)?,
        };
        Ok(made.with(&rows.marks))
    }

    fn add_row(&mut self, parts: &[Expr], makes: Makes, rows: &mut Rows) -> Result<(), Failure> {
        let (cells, conditions) = parts.split_at(if matches!(makes, Makes::List | Makes::Text) { 1 } else { 2 });
        for condition in self.values(conditions)? {
            rows.marks.add(&condition.marks);
            match operators::truth(&condition) {
                Some(true) => {}
                Some(false) => return Ok(()),
                None if condition.is_unknown() => rows.unknown_by.push(condition),
                None => return Err(invalid([&condition])),
            }
        }
        for cell in cells {
            let value = if rows.unknown_by.is_empty() { self.value(cell) } else { self.possible(cell) }?;
            self.spend(value.as_text().map_or(0, str::len) / 64)?;
            rows.cells.push(value);
        }
        Ok(())
    }
}

/// What a `for` has made so far.
#[derive(Default)]
struct Rows {
    /// Values, or keys and values in turn.
    cells: Vec<Value>,
    /// The collection or conditions that leave it unknown which rows there are.
    unknown_by: Vec<Value>,
    marks: Marks,
}

/// The keys and values to repeat over. One unknown pair stands for those of an unknown collection.
pub(super) fn members(collection: &Value) -> Option<Vec<(Value, Value)>> {
    let pairs = match &collection.data {
        Data::Unknown(_) => vec![any_member(collection)],
        Data::List(items) => (0usize..).map(Value::from).zip(items.members.iter().cloned()).collect(),
        Data::Set(items) => items.members.iter().map(|item| (item.clone(), item.clone())).collect(),
        Data::Map(map) => map.members.iter().map(|(key, it)| (Data::Text(key.clone()).into(), it.clone())).collect(),
        _ => return None,
    };
    let marks = collection.marks.without_lengths();
    Some(pairs.into_iter().map(|(key, value): (Value, Value)| (key.with(&marks), value.with(&marks))).collect())
}

pub(super) fn any_member(collection: &Value) -> (Value, Value) {
    (Value::computed("key", [collection]), Value::computed("value", [collection]))
}

fn joined(parts: Vec<Value>) -> Outcome {
    if parts.iter().any(Value::is_unknown) {
        return Ok(Value::composed("template", &parts));
    }
    let (mut text, mut marks) = (String::new(), Marks::NONE);
    for part in &parts {
        text += &part.to_text().ok_or_else(|| invalid([part]))?;
        marks.add(&part.marks);
    }
    Ok(Value::from(text).with(&marks.without_lengths()))
}

fn keyed(pairs: Vec<(Value, Value)>, makes: Makes) -> Outcome {
    let keys = || pairs.iter().map(|(key, _)| key);
    if keys().any(Value::is_unknown) {
        return Ok(Value::either(&Value::computed("keys", keys()), pairs.iter().map(|(_, value)| value)));
    }
    let (mut groups, mut marks) = (BTreeMap::<_, Vec<Value>>::new(), Marks::NONE);
    for (key, value) in pairs {
        marks.add(&key.marks);
        groups.entry(key.to_text().ok_or_else(|| invalid([&key]))?).or_default().push(value);
    }
    let entry = |(key, mut group): (_, Vec<Value>)| {
        Some((key, if makes == Makes::Groups { Value::list(group) } else { group.pop()? }))
    };
    Ok(Value::map(groups.into_iter().filter_map(entry)).with(&marks))
}
