//! The curated tables must agree with the schemas, and the schemas with what is well known.

use std::cell::RefCell;

use super::lifecycle::{CONDITIONAL, DEFAULTS, HOLDERS, PERPETUAL};
use super::naming::{KEYS, NAMES};
use super::parts::PARTS;
use super::pattern::{IDENTIFIERS, IMPORTS, pieces};
use super::relations::AWAITED;
use super::table::Table;
use super::*;

fn schema(type_name: &str) -> Option<&'static Block> {
    Providers::built_in(type_name).or_else(|| Providers::built_in(&format!("{type_name}_v1")))
}

fn has(block: &Block, path: &str) -> bool {
    block.along(path).is_some_and(|along| along.len() == path.split('.').count())
}

fn takes(block: &Block, path: &str) -> bool {
    has(block, path) && block.get(path).is_some_and(Attribute::is_argument)
}

/// `wrong` gives the words of a row that do not fit its type's schema.
fn check(table: &Table, wrong: impl Fn(&str, &Block, &[&'static str]) -> Vec<String>) {
    let mut faults = Vec::new();
    for &(name, row) in table.all() {
        let words: Vec<_> = row.split_whitespace().collect();
        let found = schema(name).map_or(vec!["no such type".into()], |block| wrong(name, block, &words));
        faults.extend(found.into_iter().map(|word| format!("{name}: {word}")));
    }
    assert!(faults.is_empty() && !table.all().is_empty(), "{}", faults.join("\n"));
}

fn unless<'a>(words: impl IntoIterator<Item = &'a str>, fits: impl Fn(&str) -> bool) -> Vec<String> {
    words.into_iter().filter(|word| !fits(word)).map(String::from).collect()
}

fn wrong_in_pattern(block: &Block, words: &[&'static str]) -> Vec<String> {
    let (pattern, conditions) = words.split_last().unwrap();
    let asked = RefCell::new(conditions.iter().map(|word| word[1..].to_owned()).collect::<Vec<_>>());
    let is_set = |name: &str| {
        let is_overriding = !pattern.contains(&format!("{{{name}"));
        asked.borrow_mut().extend((!is_overriding).then(|| name.to_owned()));
        !is_overriding
    };
    for piece in pieces(pattern, &is_set).expect(pattern) {
        if let Piece::Lookup(Lookup { data_source, attribute }) = piece {
            let source = packed::block(&Class::Data.key(data_source)).unwrap();
            assert!(has(source, attribute) && source.attributes.iter().all(|it| !it.required), "{data_source}");
        }
    }
    unless(asked.borrow().iter().map(String::as_str), |name| takes(block, name))
}

#[test]
fn every_schema_can_be_found_and_is_sorted() {
    assert!(packed::keys().is_sorted() && packed::keys().count() > 9000);
    for key in packed::keys() {
        assert!(packed::block(key).unwrap().attributes.is_sorted_by_key(|attribute| &attribute.name), "{key}");
    }
    assert!(include_bytes!("data/schemas.zip").len() < 1_500_000);
    assert!(["", "resource.acme_thing", "zzz"].iter().all(|key| packed::block(key).is_none()));
}

#[test]
fn patterns_fit_the_schemas() {
    check(&IDENTIFIERS, |_, block, words| {
        [unless(words[0].split(','), |name| has(block, name)), wrong_in_pattern(block, &words[1..])].concat()
    });
    check(&IMPORTS, |_, block, words| wrong_in_pattern(block, words));
}

#[test]
fn names_and_lifecycles_fit_the_schemas() {
    check(&NAMES, |_, block, words| {
        let scope = words.iter().filter_map(|word| word.strip_prefix("in=")).flat_map(|list| list.split(','));
        unless(scope.chain([words[0]]), |name| takes(block, name))
    });
    check(&PERPETUAL, |name, block, words| {
        assert!(Providers::default().perpetual(name, words[1]).is_some(), "{name}");
        unless(words[1..].iter().copied().chain(words[0].strip_prefix("use=")), |name| takes(block, name))
    });
    check(&CONDITIONAL, |_, block, words| unless(words.iter().copied(), |name| takes(block, name)));
    check(&KEYS, |_, block, words| unless(words.iter().copied(), |name| takes(block, name)));
    check(&DEFAULTS, |name, block, _| {
        let arguments = Providers::default().defaults(name).map(|(argument, _)| argument).collect::<Vec<_>>();
        unless(arguments, |name| takes(block, name) && block.get(name).is_some_and(|it| it.computed))
    });
    for table in [&HOLDERS, &AWAITED] {
        check(table, |_, _, words| unless(words.iter().copied(), |name| schema(name).is_some()));
    }
}

#[test]
fn each_part_gives_its_sibling_all_that_it_requires() {
    check(&PARTS, |name, parent, words| {
        let part = Providers::default().part(name, words[0]).unwrap();
        let (Some(moved), Some(sibling)) = (parent.get(part.argument), schema(part.sibling)) else {
            return vec![words[..2].join(" ")];
        };
        let fields = moved.nested.as_deref().map_or(&[][..], |block| &block.attributes);
        let has_field = |name: &str| fields.iter().any(|field| *field.name == *name);
        let fits = |name: &str| match part.arguments.iter().find(|(argument, _)| *argument == name).map(|it| it.1) {
            Some(_) if !takes(sibling, name) => false,
            Some(Source::Parent(attribute)) => has(parent, attribute),
            Some(Source::Field(field) | Source::ElementOf(field)) => has_field(field),
            Some(Source::Element) => matches!(moved.kind, Kind::List | Kind::Set),
            Some(Source::Text(_) | Source::Whole) => true,
            None => has_field(name),
        };
        let required = sibling.attributes.iter().filter(|it| it.required).map(|it| &*it.name);
        let mut wrong = unless(part.arguments.iter().map(|it| it.0).chain(required), fits);
        wrong.extend((!moved.optional).then(|| format!("{} is not optional", part.argument)));
        wrong
    });
}

#[test]
fn replacements_are_those_that_the_providers_document() {
    for (type_name, path, expected) in [
        ("terraform_data", "triggers_replace", Some(true)),
        ("terraform_data", "input", Some(false)),
        ("aws_instance", "ami", Some(true)),
        ("aws_instance", "tags.Name", Some(false)),
        ("aws_instance", "root_block_device[0].encrypted", Some(true)),
        ("aws_instance", "root_block_device.0.volume_size", Some(false)),
        ("aws_instance", "root_block_device", None),
        ("aws_instance", "user_data", None),
        ("aws_vpc_security_group_ingress_rule", "security_group_id", Some(true)),
        ("aws_vpc_security_group_ingress_rule", "from_port", Some(false)),
        ("google_container_node_pool", "node_config.metadata.disable-legacy-endpoints", Some(true)),
        ("google_compute_disk", "size", None),
        ("azurerm_subnet", "name", Some(true)),
        ("azurerm_subnet", "address_prefixes", Some(false)),
        ("kubernetes_config_map_v1", "metadata.name", Some(true)),
        ("kubernetes_config_map_v1", "metadata.labels.app", Some(false)),
        ("helm_release", "namespace", Some(true)),
        ("acme_thing", "name", None),
    ] {
        assert_eq!(Providers::default().replaces(type_name, path), expected, "{type_name}.{path}");
    }
}

#[test]
fn names_have_limits_and_scopes() {
    let naming = |type_name| Providers::default().naming(type_name).unwrap();
    let prefix = |type_name| (naming(type_name).prefix, naming(type_name).longest_prefix);
    assert_eq!(prefix("aws_alb_target_group"), (Some("name_prefix"), Some(6)));
    assert_eq!(prefix("aws_iam_role"), (Some("name_prefix"), Some(38)));
    assert_eq!(prefix("aws_eks_node_group"), (Some("node_group_name_prefix"), Some(37)));
    assert_eq!(prefix("aws_lambda_function"), (None, None));
    assert_eq!(naming("kubernetes_daemon_set_v1").prefix, Some("metadata.generate_name"));
    assert!(naming("azurerm_subnet").is_scoped_by("resource_group_name"));
    assert!(!naming("azurerm_storage_account").is_scoped_by("resource_group_name"));
}

#[test]
fn a_pattern_follows_the_arguments_that_are_set() {
    let build = |type_name, attribute, set: &[&str]| {
        let spelled = |piece| match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Argument(name) => format!("{{{name}}}"),
            Piece::Lookup(lookup) => format!("<{}>", lookup.data_source),
        };
        let pieces = Providers::default().identifier(type_name, attribute, |name| set.contains(&name))?;
        Some(pieces.into_iter().map(spelled).collect::<String>())
    };
    let role = "arn:<aws_partition>:iam::<aws_caller_identity>:role";
    assert_eq!(build("aws_iam_role", "arn", &["name"]), Some(format!("{role}/{{name}}")));
    assert_eq!(build("aws_iam_role", "arn", &["name", "path"]), Some(format!("{role}{{path}}{{name}}")));
    assert_eq!(build("aws_iam_role", "arn", &["name_prefix"]), None);
    assert_eq!(build("aws_cloudwatch_event_rule", "arn", &["name", "event_bus_name"]), None);
    assert_eq!(build("google_pubsub_topic", "id", &["name", "project"]).unwrap(), "projects/{project}/topics/{name}");
}

#[test]
fn a_given_schema_adds_types_and_overrides_all_but_what_was_probed() {
    let json = r#"{"provider_schemas": {"example.com/acme/acme": {
        "provider": {"block": {"attributes": {"key": {"type": "string", "optional": true, "write_only": true}}}},
        "resource_schemas": {
            "aws_iam_role": {"block": {"attributes": {"name": {"type": "string", "required": true}}}},
            "acme_thing": {"block": {
                "attributes": {
                    "peers": {"type": ["set", ["object", {"port": "number"}]], "optional": true},
                    "users": {"optional": true, "nested_type": {"nesting_mode": "map", "attributes": {
                        "pin": {"type": "string", "required": true, "sensitive": true}}}}},
                "block_types": {"disk": {"nesting_mode": "list", "min_items": 1, "max_items": 1, "block": {}}}}}}}}}"#;
    let mut providers = Providers::default();
    providers.add(json).unwrap();
    let thing = providers.resource("acme_thing").unwrap();
    assert_eq!(thing.get("peers[0].port").unwrap().kind, Kind::Number);
    assert!(thing.get("users.ann.pin").unwrap().sensitive && !thing.get("peers").unwrap().sensitive);
    assert!(thing.get("disk").is_some_and(|disk| disk.is_block && disk.is_single && disk.required));
    assert!(thing.get("disk.size").is_none());
    assert!(providers.attribute(Class::Provider, "acme", "key").unwrap().sensitive);
    assert_eq!(providers.naming("aws_iam_role").unwrap().prefix, None);
    assert_eq!(providers.replaces("aws_iam_role", "name"), Some(true));
}
