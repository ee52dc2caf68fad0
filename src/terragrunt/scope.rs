//! What the names in one of Terragrunt's files stand for.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::files::{File, Files, parent};
use crate::error::Error;
use crate::evaluate::{self, Budget, Names, Value};
use crate::folder::join_paths;
use crate::limits;
use crate::model::syntax::{Block, Body, Expr, Step};
use crate::read::config::syntax;
use crate::source::SourceFile;

/// What all the files of one unit or stack share.
pub struct Reading<'a> {
    pub files: Files<'a>,
    pub directory: &'a str,
    /// What a stack gives it.
    pub values: Option<Value>,
    /// The files that were read, each with its value once that is known.
    pub read: RefCell<FxHashMap<String, Option<Value>>>,
    /// It names `values` and has none, so only a stack can use it.
    pub lacks_values: Cell<bool>,
    /// Terragrunt refuses a file whose local values refer to each other.
    local_loop: OnceCell<Error>,
    budget: Budget,
}

impl<'a> Reading<'a> {
    pub fn new(files: Files<'a>, directory: &'a str, values: Option<Value>) -> Reading<'a> {
        let (read, lacks_values, local_loop, budget) = Default::default();
        let mut reading = Reading { files, directory, values, read, lacks_values, local_loop, budget };
        let generated = join_paths(directory, "terragrunt.values.hcl");
        if reading.values.is_none() && files.exists(&generated) {
            reading.values = Some(reading.config(&generated));
        }
        reading
    }

    /// `read_terragrunt_config`. A file that leads back to itself is unknown.
    pub fn config(&self, path: &str) -> Value {
        let known = self.read.borrow().get(path).cloned();
        if known.is_some() || self.read.borrow().len() >= limits::UNIT_FILES {
            return known.flatten().unwrap_or_else(|| Value::unknown(path));
        }
        self.read.borrow_mut().insert(path.to_owned(), None);
        let scope = self.files.parsed(path).and_then(|file| Scope::new(self, file, parent(path)));
        let value = scope.map_or_else(|_| Value::unknown(path), |scope| scope.whole());
        self.read.borrow_mut().insert(path.to_owned(), Some(value.clone()));
        value
    }
}

pub struct Scope<'a> {
    pub reading: &'a Reading<'a>,
    pub file: Arc<File>,
    /// For an included file, that of the file which includes it.
    pub directory: &'a str,
    pub is_included: bool,
    pub includes: Vec<Include<'a>>,
    /// `None` while it is being worked out.
    locals: RefCell<FxHashMap<String, Option<Value>>>,
    whole: OnceCell<Value>,
}

pub struct Include<'a> {
    /// Empty for a bare `include`.
    pub name: String,
    pub block: usize,
    pub merge: Merge,
    /// `None` where its path is not known.
    pub scope: Option<Scope<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Merge {
    No,
    Shallow,
    Deep,
}

impl<'a> Scope<'a> {
    pub fn new(reading: &'a Reading<'a>, file: Arc<File>, directory: &'a str) -> Result<Scope<'a>, Error> {
        let bare = |file, is_included| {
            let (includes, locals, whole) = Default::default();
            Scope { reading, file, directory, is_included, includes, locals, whole }
        };
        let (paths, mut scope) = (bare(file.clone(), false), bare(file.clone(), false));
        let blocks = file.body.blocks.iter().enumerate().filter(|(_, block)| block.kind == "include");
        for (index, block) in blocks {
            let path = paths.text(&block.body, "path").filter(|_| scope.includes.len() < limits::UNIT_FILES);
            let included = path.map(|path| reading.files.parsed(&join_paths(directory, &path))).transpose()?;
            let merge = match paths.text(&block.body, "merge_strategy").as_deref() {
                Some("no_merge") => Merge::No,
                Some("deep") => Merge::Deep,
                _ => Merge::Shallow,
            };
            let name = block.labels.first().cloned().unwrap_or_default();
            scope.includes.push(Include { name, block: index, merge, scope: included.map(|file| bare(file, true)) });
        }
        Ok(scope)
    }

    pub fn value(&self, expr: &Expr) -> Value {
        evaluate::expression(expr, self, &self.reading.budget)
    }

    pub fn argument(&self, body: &Body, name: &str) -> Option<Value> {
        body.value(name).map(|expr| self.value(expr))
    }

    pub fn text(&self, body: &Body, name: &str) -> Option<String> {
        self.argument(body, name)?.as_text().map(str::to_owned)
    }

    /// The files whose settings count, weakest first, each with how the stronger ones merge into it.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = (&Scope<'a>, Merge)> {
        let merged = self.includes.iter().filter(|include| include.merge != Merge::No);
        merged.filter_map(|include| Some((include.scope.as_ref()?, include.merge))).chain([(self, Merge::Shallow)])
    }

    /// The blocks of a kind in all layers, weakest first.
    pub fn blocks<'s>(&'s self, kind: &'s str) -> impl Iterator<Item = (&'s Scope<'a>, &'s Block)> {
        self.layers().flat_map(move |(scope, _)| scope.file.body.blocks_of(kind).map(move |block| (scope, block)))
    }

    /// Whether a file that it merges could not be found.
    pub fn is_incomplete(&self) -> bool {
        self.includes.iter().any(|include| include.merge != Merge::No && include.scope.is_none())
    }

    pub fn inputs(&self) -> Value {
        let weakest = self.is_incomplete().then(|| (Value::unknown(&self.file.path), Merge::Shallow));
        let own = self.layers().rev().filter_map(|(it, merge)| Some((it.argument(&it.file.body, "inputs")?, merge)));
        own.chain(weakest).fold(Value::map([]), |stronger, (weaker, merge)| merged(&weaker, &stronger, merge))
    }

    /// The file as `read_terragrunt_config` and an exposed include give it.
    fn whole(&self) -> Value {
        if let Some(value) = self.whole.get() {
            return value.clone();
        }
        let body = &self.file.body;
        let unread = body.blocks.iter().map(|it| (it.kind.as_str().into(), Value::unknown((&self.file.path, it.span))));
        let settings = body.attributes.iter().filter(|it| it.name != "inputs");
        let settings = settings.map(|it| (it.name.as_str().into(), self.value(&it.value)));
        let locals = body.blocks_of("locals").flat_map(|block| &block.body.attributes);
        let locals = Value::map(locals.map(|it| (it.name.as_str().into(), self.local(&it.name))));
        let mut read = vec![("locals".into(), locals)];
        read.extend(
            (body.value("inputs").is_some() || !self.includes.is_empty()).then(|| ("inputs".into(), self.inputs())),
        );
        let source = body.blocks_of("terraform").find_map(|block| self.argument(&block.body, "source"));
        read.extend(source.map(|source| ("terraform".into(), Value::map([("source".into(), source)]))));
        let dependency = |block: &Block| {
            let arguments = block.body.attributes.iter().map(|it| (it.name.as_str().into(), self.value(&it.value)));
            let outputs = ("outputs".into(), Value::unknown((&self.file.path, block.span)));
            (block.labels.concat().into(), Value::map(arguments.chain([outputs])))
        };
        read.push(("dependency".into(), Value::map(body.blocks_of("dependency").map(dependency))));
        let value = Value::map(unread.chain(settings).chain(read));
        self.whole.get_or_init(|| value).clone()
    }

    /// Works out every local value, as Terragrunt does even where none is used.
    pub fn check_locals(&self) -> Result<(), Error> {
        for (scope, block) in self.blocks("locals") {
            block.body.attributes.iter().for_each(|local| drop(scope.local(&local.name)));
        }
        self.reading.local_loop.get().cloned().map_or(Ok(()), Err)
    }

    fn local(&self, name: &str) -> Value {
        let unknown = || Value::unknown((&self.file.path, name));
        let known = self.locals.borrow().get(name).cloned();
        let on_loop = || {
            let declared = self.file.body.blocks_of("locals").find_map(|block| block.body.attribute(name));
            let file =
                SourceFile { path: self.reading.files.place.shown(&self.file.path), text: self.file.text.clone() };
            let at = declared.map_or(0, |it| it.span.start as usize);
            _ = self.reading.local_loop.set(syntax::error_at(&file, at, format!("local.{name} leads back to itself")));
            unknown()
        };
        known.map(|value| value.unwrap_or_else(on_loop)).unwrap_or_else(|| {
            self.locals.borrow_mut().insert(name.to_owned(), None);
            let mut blocks = self.file.body.blocks_of("locals");
            let value = blocks.find_map(|block| self.argument(&block.body, name)).unwrap_or_else(unknown);
            self.locals.borrow_mut().insert(name.to_owned(), Some(value.clone()));
            value
        })
    }

    fn include(&self, name: &str) -> Option<Value> {
        let include = self.includes.iter().find(|include| include.name == name)?;
        Some(include.scope.as_ref().map_or_else(|| Value::unknown(("include", name)), Scope::whole))
    }

    /// A flag's default, which is what a run without `--feature` takes.
    fn feature(&self, name: &str) -> Option<Value> {
        let (scope, block) = self.blocks("feature").filter(|(_, block)| block.labels == [name]).last()?;
        // In an included file, the unit may have another.
        Some(Value::map([("value".into(), scope.argument(&block.body, "default").filter(|_| !self.is_included)?)]))
    }
}

impl Names for Scope<'_> {
    fn reference(&self, root: &str, steps: &[Step]) -> (Value, usize) {
        let name = if let Some(Step::Name(name)) = steps.first() { name.as_str() } else { "" };
        let found = match root {
            "local" if !name.is_empty() => Some((self.local(name), 1)),
            "include" => self.include("").map(|value| (value, 0)).or_else(|| Some((self.include(name)?, 1))),
            "feature" if !name.is_empty() => self.feature(name).map(|value| (value, 1)),
            "values" => {
                self.reading.lacks_values.set(self.reading.values.is_none());
                self.reading.values.clone().map(|values| (values, 0))
            }
            _ => None,
        };
        found.unwrap_or_else(|| (Value::unknown(root), 0))
    }

    fn function(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        super::functions::call(self, name, arguments)
    }
}

fn merged(weaker: &Value, stronger: &Value, merge: Merge) -> Value {
    match (weaker.entries().zip(stronger.entries()), weaker.items().zip(stronger.items())) {
        (Some((weaker, stronger)), _) => {
            let entry = |(key, value): (&Arc<str>, &Value)| match weaker.get(key).filter(|_| merge == Merge::Deep) {
                Some(other) => (key.clone(), merged(other, value, merge)),
                None => (key.clone(), value.clone()),
            };
            Value::map(weaker.clone().into_iter().chain(stronger.iter().map(entry)))
        }
        (_, Some((weaker, stronger))) => Value::list(weaker.iter().chain(stronger).cloned()),
        _ if weaker.is_unknown() && stronger.to_text().is_none() => Value::computed("merge", [weaker, stronger]),
        _ => stronger.clone(),
    }
}
