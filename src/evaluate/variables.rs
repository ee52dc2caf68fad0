//! The values of input variables, in Terraform's order of precedence.

use rustc_hash::FxHashMap;

use super::{Evaluator, Origin, Value, types};
use crate::model::config::Config;
use crate::model::syntax::{Body, Expr, ExprKind};
use crate::model::variables::Variable;
use crate::read::config::syntax;
use crate::source::SourceFile;

/// The strongest setting of each root variable.
#[derive(Default)]
pub struct Settings<'a> {
    by_name: FxHashMap<String, Setting<'a>>,
    /// A file could not be read, and may set anything.
    is_incomplete: bool,
}

enum Setting<'a> {
    /// From the command line or the environment.
    Text(&'a str),
    Expression(Expr),
    Unknown,
}

impl<'a> Settings<'a> {
    fn of(config: &'a Config) -> Settings<'a> {
        let mut settings = Settings::default();
        let is_weak =
            |variable: &&Variable| matches!(variable, Variable::Environment { .. } | Variable::Unknown { .. });
        config.variable_files.iter().filter(is_weak).for_each(|variable| settings.add(variable));
        config.variable_files.iter().filter(|variable| !is_weak(variable)).for_each(|variable| settings.add(variable));
        settings
    }

    fn add(&mut self, variable: &'a Variable) {
        match variable {
            Variable::Environment { name, value } | Variable::Argument { name, value } => {
                self.by_name.insert(name.clone(), Setting::Text(value));
            }
            Variable::Unknown { name } => drop(self.by_name.insert(name.clone(), Setting::Unknown)),
            Variable::File { path, bytes } => self.add_file(&syntax::variable_file(path, bytes)),
        }
    }

    fn add_file(&mut self, file: &SourceFile) {
        match syntax::variable_values(file) {
            Ok(values) => self.by_name.extend(values.into_iter().map(|it| (it.name, Setting::Expression(it.value)))),
            Err(_) => *self = Settings { is_incomplete: true, ..Settings::default() },
        }
    }
}

impl Evaluator<'_> {
    /// `name` starts with `var.`.
    pub(super) fn variable(&self, module: u32, name: &str, declaration: &Body) -> Value {
        let (bare, wanted) = (name.trim_start_matches("var."), declaration.value("type"));
        let caller = self.module(module).caller.clone();
        let given = match &caller {
            Some(caller) => self.argument_of(caller, bare),
            None => self.setting(bare, wanted),
        };
        let takes_null = declaration.value("nullable").and_then(Expr::as_bool) != Some(false);
        self.in_scope(module, None, |scope| {
            let value = match (given.filter(|given| takes_null || !given.is_null()), declaration.value("default")) {
                (Some(given), _) => given,
                (None, Some(default)) if caller.is_some() => scope.whole(default),
                (None, Some(default)) => self.default(name, scope.whole(default)),
                (None, None) => unset(name),
            };
            let Some(wanted) = wanted else { return value };
            let converted = self.budget.apart(|| types::convert(scope, &value, wanted));
            converted.unwrap_or_else(|| Value::computed("converted", [&value]))
        })
    }

    pub(super) fn workspace(&self) -> Value {
        const NAME: &str = "terraform.workspace";
        self.setting(NAME, None).unwrap_or_else(|| self.default(NAME, "default".into()))
    }

    fn default(&self, name: &str, value: Value) -> Value {
        let value = value.with_origin(Origin::Default(name.into()));
        self.objects.map_or(value.clone(), |objects| objects.default(name, value))
    }

    fn setting(&self, name: &str, wanted: Option<&Expr>) -> Option<Value> {
        let settings = self.settings.get_or_init(|| Settings::of(self.config));
        let constant = |expr: &Expr| self.value(&[], expr);
        let is_primitive = wanted.is_none_or(|wanted| {
            !matches!(wanted.unwrapped().kind, ExprKind::Call(..))
                && wanted.as_address().is_some_and(|name| matches!(name.as_str(), "string" | "number" | "bool"))
        });
        let value = match settings.by_name.get(name) {
            None if !settings.is_incomplete => return None,
            Some(Setting::Text(text)) if is_primitive => Some(Value::from(*text)),
            Some(Setting::Text(text)) => syntax::expression(text).as_ref().map(constant),
            Some(Setting::Expression(expr)) => Some(constant(expr)),
            Some(Setting::Unknown) | None => None,
        };
        let mut value = value.unwrap_or_else(|| unset(&format!("var.{name}")));
        value.marks.supplied = true;
        Some(value)
    }
}

fn unset(name: &str) -> Value {
    Value::unknown(name).with_origin(Origin::Unset(name.into()))
}
