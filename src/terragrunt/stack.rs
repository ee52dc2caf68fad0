//! The units that a stack generates, read from their sources so that it need not have run.

use super::dependencies::Dependency;
use super::files::{Files, parent};
use super::scope::{Reading, Scope};
use super::unit::{self, Module, Unit};
use super::{GENERATED, source};
use crate::error::Error;
use crate::evaluate::Value;
use crate::folder::join_paths;
use crate::limits;
use crate::read::config::STACK_FILE;

pub fn units(files: Files, top: &str) -> Result<Vec<Unit>, Error> {
    let (mut units, mut blocks) = (Vec::new(), 0);
    let mut stacks = vec![(top.to_owned(), None, Vec::new())];
    while let Some((directory, values, outer)) = stacks.pop() {
        let reading = Reading::new(Files { copies: &outer, ..files }, &directory, values);
        let scope = Scope::new(&reading, reading.files.parsed(&join_paths(&directory, STACK_FILE))?, &directory)?;
        blocks += scope.file.body.blocks.len();
        if blocks > limits::UNITS || outer.len() > limits::MODULE_DEPTH {
            let limit = format!("{} units or {} levels in a stack", limits::UNITS, limits::MODULE_DEPTH);
            return Err(Error::Limit { input: files.place.shown(top), limit });
        }
        let parts = scope.file.body.blocks.iter().enumerate().filter(|(_, it)| matches!(&*it.kind, "unit" | "stack"));
        for (index, block) in parts {
            let is_beside = scope.argument(&block.body, "no_dot_terragrunt_stack").and_then(|it| it.to_bool());
            let below = join_paths(&directory, if is_beside == Some(true) { "" } else { GENERATED });
            let path = scope.text(&block.body, "path");
            let generated = join_paths(&below, path.as_ref().unwrap_or(&block.labels.concat()));
            let template =
                scope.text(&block.body, "source").and_then(|it| source::local(parent(&scope.file.path), &it));
            // What has to be downloaded can be read where it was generated.
            let original = template.or_else(|| files.exists(&generated).then(|| generated.clone()));
            let values = Some(scope.argument(&block.body, "values").unwrap_or_else(|| Value::map([])));
            let unknown = Dependency::unknown(&scope.file, index);
            let Some(original) = original.filter(|_| path.is_some()) else {
                units.push(Unit {
                    dependencies: vec![unknown],
                    module: Module::Unseen,
                    ..Unit::empty(files, &generated)
                });
                continue;
            };
            let copies = [&outer[..], &[(generated.clone(), original)]].concat();
            if block.kind == "stack" {
                stacks.push((generated, values, copies));
                continue;
            }
            let mut unit = unit::read(Files { copies: &copies, ..files }, &generated, values)?;
            unit.dependencies.extend(block.body.blocks_of("autoinclude").next().map(|_| unknown));
            unit.reads.extend(reading.read.borrow().keys().map(|path| reading.files.stored(path)));
            unit.templates.extend(copies.into_iter().filter(|(copy, original)| copy != original).map(|it| it.1));
            units.push(Unit { is_generated: true, ..unit });
        }
        if reading.lacks_values.get() {
            return Ok(Vec::new());
        }
    }
    Ok(units)
}
