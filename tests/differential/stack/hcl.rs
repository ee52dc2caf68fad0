//! Writes a stack as configuration.

use std::collections::BTreeSet;
use std::fmt::Write;

use tfknot::MemoryFolder;

use super::{MODULES, Repetition, Resource, Stack, Style};

impl Stack {
    pub fn files(&self) -> MemoryFolder {
        let mut writer = Writer { stack: self, blocks: Default::default(), arguments: Default::default() };
        self.resources.iter().for_each(|(&number, resource)| writer.resource(number, resource));
        writer.blocks[0].insert(format!("variable \"items\" {{\n  default = {:?}\n}}\n", self.items));
        for (module, name) in MODULES.iter().enumerate().skip(1) {
            let order = if module == 2 && self.modules_in_order { "  depends_on = [module.left]\n" } else { "" };
            let count = if module == 1 && self.is_left_counted { "  count = 1\n" } else { "" };
            let arguments: String = writer.arguments[module].iter().cloned().collect();
            writer.blocks[0].insert(format!(
                "module \"{name}\" {{\n  source = \"./{name}\"\n  items = var.items\n{arguments}{order}{count}}}\n"
            ));
            writer.blocks[module].insert("variable \"items\" {}\n".to_owned());
        }
        let file = |(name, blocks): (&&str, BTreeSet<String>)| {
            (
                format!("{name}/main.tf").trim_start_matches('/').to_owned(),
                Vec::from_iter(blocks).join("\n").into_bytes(),
            )
        };
        MemoryFolder(MODULES.iter().zip(writer.blocks).map(file).collect())
    }
}

struct Writer<'a> {
    stack: &'a Stack,
    blocks: [BTreeSet<String>; 3],
    arguments: [BTreeSet<String>; 3],
}

impl Writer<'_> {
    fn address(&self, number: usize) -> String {
        let resource = &self.stack.resources[&number];
        let type_name = if resource.is_null { "null_resource" } else { "terraform_data" };
        format!("{type_name}.r{number}{}", if resource.is_renamed { "_renamed" } else { "" })
    }

    /// An expression for the ids of `target` in the module of `user`, with the outputs and variables that it takes.
    fn value(&mut self, user: &Resource, target: usize, style: Style) -> String {
        let (resource, address) = (&self.stack.resources[&target], self.address(target));
        let is_paired =
            (resource.module, resource.repetition) == (user.module, user.repetition) && style == Style::Direct;
        let mut value = match resource.repetition {
            Repetition::Single => format!("{address}.id"),
            Repetition::Count if style == Style::FirstInstance => format!("{address}[0].id"),
            Repetition::Count if is_paired => format!("{address}[count.index].id"),
            Repetition::Count => format!("join(\",\", {address}[*].id)"),
            Repetition::ForEach if is_paired => format!("{address}[each.key].id"),
            Repetition::ForEach => format!("join(\",\", values({address})[*].id)"),
        };
        let name = format!("r{target}_{}", style as u8);
        if resource.module != user.module && resource.module != 0 {
            self.blocks[resource.module].insert(format!("output \"{name}\" {{\n  value = {value}\n}}\n"));
            let key = if resource.module == 1 && self.stack.is_left_counted { "[0]" } else { "" };
            value = format!("module.{}{key}.{name}", MODULES[resource.module]);
        }
        if resource.module != user.module && user.module != 0 {
            self.arguments[user.module].insert(format!("  {name} = {value}\n"));
            self.blocks[user.module].insert(format!("variable \"{name}\" {{}}\n"));
            value = format!("var.{name}");
        }
        if style == Style::ThroughLocal {
            self.blocks[user.module].insert(format!("locals {{\n  {name} = {value}\n}}\n"));
            value = format!("local.{name}");
        }
        if style == Style::ThroughDataSource {
            let block = format!("data \"null_data_source\" \"{name}\" {{\n  inputs = {{ id = {value} }}\n}}\n");
            self.blocks[user.module].insert(block);
            value = format!("data.null_data_source.{name}.outputs[\"id\"]");
        }
        value
    }

    fn resource(&mut self, number: usize, resource: &Resource) {
        let (repetition, item) = match resource.repetition {
            Repetition::Single => ("", "\"\""),
            Repetition::Count => ("  count = length(var.items)\n", "var.items[count.index]"),
            Repetition::ForEach => ("  for_each = toset(var.items)\n", "each.key"),
        };
        let (mut uses, mut after, mut triggers) = (String::new(), Vec::new(), Vec::new());
        for (&target, &style) in &resource.references {
            let is_beside = self.stack.resources[&target].module == resource.module;
            match style {
                Style::DependsOn if is_beside => after.push(self.address(target)),
                Style::TriggeredBy if is_beside && self.stack.release.version >= (1, 2, 0) => {
                    triggers.push(self.address(target))
                }
                _ => writeln!(uses, "    r{target} = {}", self.value(resource, target, style)).unwrap(),
            }
        }
        let own = format!("    revision = \"{}\"\n    item = {item}\n", resource.revision);
        let body = match (resource.is_null, resource.is_updatable) {
            (true, _) => format!("  triggers = {{\n{own}{uses}  }}\n"),
            (_, true) => format!("  triggers_replace = {{\n{own}  }}\n  input = {{\n{uses}  }}\n"),
            _ => format!("  triggers_replace = {{\n{own}{uses}  }}\n"),
        };
        let creates_first = resource.creates_first.then(|| "    create_before_destroy = true\n".to_owned());
        let trigger = (!triggers.is_empty()).then(|| format!("    replace_triggered_by = [{}]\n", triggers.join(", ")));
        let settings = creates_first.into_iter().chain(trigger).reduce(|first, second| first + &second);
        let lifecycle = settings.map(|settings| format!("  lifecycle {{\n{settings}  }}\n")).unwrap_or_default();
        let address = self.address(number);
        let head = format!("resource \"{}\" {{\n{repetition}", address.replace('.', "\" \""));
        let blocks = &mut self.blocks[resource.module];
        blocks.insert(format!("{head}{body}  depends_on = [{}]\n{lifecycle}}}\n", after.join(", ")));
        blocks.extend(
            address.strip_suffix("_renamed").map(|old| format!("moved {{\n  from = {old}\n  to = {address}\n}}\n")),
        );
    }
}
