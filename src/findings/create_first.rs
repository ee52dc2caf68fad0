//! Making a new object before the old one goes, which takes a name that the old one does not hold.

use itertools::Itertools;

use crate::edit::{Declared, Edits, Written, quoted};
use crate::evaluate::{Evaluator, Origin, Value};
use crate::evidence::Certainty;
use crate::findings::{Context, Harm};
use crate::model::state::StoredObject;
use crate::model::syntax::{Attribute, ExprKind};
use crate::providers::{Class, Naming, names};
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;

/// What providers put after a prefix: a time and a counter.
const GENERATED_CHARACTERS: usize = 26;

/// All that it takes to have some blocks create first.
pub struct CreateFirst<'a> {
    /// `None` unless the blocks are in HCL of the user's own.
    pub edits: Option<Edits<'a>>,
    /// The blocks that take a prefix in place of their fixed names.
    pub prefixed: Vec<(Address, Naming)>,
    /// The instances that still need a name which their old objects hold.
    pub held: Vec<(Address, Certainty)>,
}

impl<'a> CreateFirst<'a> {
    /// `held` are the replaced instances that would then need their old names, also by inheriting the setting.
    /// `may_rename` tells of a block whether all its objects are replaced anyway.
    pub fn new(
        context: &Context<'a>,
        blocks: &[Address],
        mut held: Vec<(Address, Certainty)>,
        may_rename: impl Fn(&Address) -> bool,
    ) -> CreateFirst<'a> {
        let (mut edits, mut prefixed) = (set_cbd(context, blocks, true), Vec::new());
        for block in held.iter().map(|(address, _)| address.without_keys()).unique().collect_vec() {
            let naming = block.type_name().and_then(|name| context.providers.naming(name));
            let Some(naming) = naming.filter(|naming| naming.prefix.is_some() && may_rename(&block)) else { continue };
            if let Some(edits) = &mut edits {
                let Some(prefix) = use_prefix(context, &block) else { continue };
                *edits = std::mem::take(edits).and(prefix);
            }
            held.retain(|(address, _)| address.without_keys() != block);
            prefixed.push((block, naming));
        }
        CreateFirst { edits, prefixed, held }
    }
}

/// Sets `create_before_destroy` on the blocks. `None` unless all are in HCL of the user's own.
pub fn set_cbd<'a>(context: &Context<'a>, blocks: &[Address], value: bool) -> Option<Edits<'a>> {
    let setting = [("create_before_destroy", if value { "true" } else { "false" })];
    blocks.iter().map(|block| Declared::find(context.config?, block)?.set_lifecycle(&setting)).collect()
}

/// Turns a block's fixed name into a prefix that the provider accepts. That replaces every instance of the block.
pub fn use_prefix<'a>(context: &Context<'a>, block: &Address) -> Option<Edits<'a>> {
    let (config, naming) = (context.config?, context.providers.naming(block.type_name()?)?);
    let declared = Declared::find(config, block)?;
    let name = fixed_name(&declared, naming)?;
    let renamed = declared.rename(name, naming.prefix?.rsplit('.').next()?)?;
    let longest = naming.longest_prefix.or(naming.longest.map(|it| it.saturating_sub(GENERATED_CHARACTERS)));
    let evaluator = Evaluator::new(config);
    let fits = |instance: &Address| {
        let name = at_path(evaluator.arguments(instance), naming.argument);
        name.defaults().is_empty() && name.as_text().is_some_and(|text| Some(text.chars().count()) <= longest)
    };
    let written = declared.text(name.value.span);
    // An argument such as `fifo_queue` is what asks for the ending.
    let asks_for = |suffix: &&str| {
        declared.block.body.attributes.iter().any(|it| it.name.starts_with(suffix.trim_start_matches('.')))
    };
    let suffix = naming.suffix.filter(asks_for);
    let prefix = match (name.value.as_text(), longest) {
        (_, Some(0)) => return None,
        (Some(text), _) => {
            let stem = text.trim_end_matches(suffix.unwrap_or_default());
            quoted(&String::from_iter(stem.chars().chain(['-']).take(longest.unwrap_or(usize::MAX))))
        }
        (None, Some(longest)) if let Some(suffix) = suffix => {
            context.release().has(Switch::Hcl2).then_some(())?;
            format!("substr(trimsuffix({written}, {}), 0, {longest})", quoted(suffix))
        }
        (None, None) => return Some(renamed),
        _ if evaluator.instances(&block.without_keys()).is_some_and(|all| all.iter().all(fits)) => {
            return Some(renamed);
        }
        // The `substr` of 0.11 fails on a shorter string.
        (None, Some(_)) if !context.release().has(Switch::Hcl2) => return None,
        (None, Some(longest)) => format!("substr({written}, 0, {longest})"),
    };
    Some(renamed.and(declared.replace(name.value.span, prefix)?))
}

/// The argument that gives the object its name, unless the name is left to the provider.
pub fn fixed_name<'d>(declared: &'d Declared, naming: Naming) -> Option<&'d Attribute> {
    let argument = |path: &str| match declared.written(path.split('.')) {
        Written::Argument(argument) => Some(argument),
        _ => None,
    };
    let name = argument(naming.argument).filter(|name| !matches!(name.value.unwrapped().kind, ExprKind::Null))?;
    // Where both are written, one of them is null, and which depends on a variable.
    naming.prefix.and_then(argument).is_none().then_some(name)
}

/// Whether the replacement of an instance needs the name, range or link that its old object holds; `Inferred` if it may.
/// `is_renewed` tells which other instances get a new object in the same run.
pub fn meets_old_object(
    context: &Context,
    evaluator: Option<&Evaluator>,
    (address, object): (&Address, Option<&StoredObject>),
    is_renewed: impl Fn(&Address) -> bool,
) -> Option<Certainty> {
    let type_name = address.type_name()?;
    let naming = context.providers.naming(type_name);
    let keys = evaluator.map(|_| context.providers.keys(type_name)).unwrap_or_default();
    let arguments = evaluator.map(|evaluator| evaluator.arguments(address));
    let stored = Value::from(&serde_json::Value::Object(object.map(|it| it.values.attributes()).unwrap_or_default()));
    let Some(arguments) = arguments.filter(|arguments| !arguments.is_unknown()) else {
        let has_prefix = |prefix| at_path(stored.clone(), prefix).as_text().is_some_and(|text| !text.is_empty());
        return (!naming?.prefix.is_some_and(has_prefix)).then_some(Certainty::Inferred);
    };
    let is_set = |path: &str| !at_path(arguments.clone(), path).is_null();
    // `None` where the values do not show it.
    let changes = |path: &str| {
        let (old, new) = (at_path(stored.clone(), path), at_path(arguments.clone(), path));
        let is_new = |origin: &Origin| matches!(origin, Origin::Attribute(source, _) if is_renewed(source));
        let texts = |value: &Value| -> Option<Vec<_>> {
            value.items().unwrap_or(std::slice::from_ref(value)).iter().map(Value::to_text).collect()
        };
        match texts(&old).zip(texts(&new)) {
            Some((old, texts)) if texts.iter().any(|text| old.contains(text)) => Some(false),
            Some(_) => new.defaults().is_empty().then_some(true),
            None => new.origins().iter().any(is_new).then_some(true),
        }
    };
    let stay = |paths: &[&str]| {
        let answers = paths.iter().filter(|path| is_set(path)).map(|path| changes(path)).collect_vec();
        let certainty = if answers.contains(&None) { Certainty::Inferred } else { Certainty::Derived };
        (is_set(paths.first()?) && !answers.contains(&Some(true))).then_some(certainty)
    };
    let by_name = naming.and_then(|naming| {
        let mut scopes = arguments.entries()?.keys().filter(|argument| naming.is_scoped_by(argument));
        stay(&[naming.argument]).filter(|_| !scopes.any(|scope| changes(scope) == Some(true)))
    });
    if naming.is_some() || !keys.is_empty() {
        return keys.iter().filter_map(|key| stay(key)).chain(by_name).max();
    }
    stay(&likely_key(context, type_name, &arguments, &stored)).map(|_| Certainty::Inferred)
}

/// For a type that no table lists, the arguments that its `id` is made of. Without the id, those that replace it.
fn likely_key<'v>(context: &Context, type_name: &str, arguments: &'v Value, stored: &Value) -> Vec<&'v str> {
    let given = arguments.entries().into_iter().flatten().map(|(name, _)| &**name);
    let Some(id) = stored.field("id").and_then(Value::as_text) else {
        let forcing = given.filter(|name| context.providers.replaces(type_name, name) == Some(true)).collect_vec();
        let is_required =
            |name: &&str| context.providers.attribute(Class::Resource, type_name, name).is_some_and(|it| it.required);
        let is_real = names::trigger_argument(type_name).is_none() && !type_name.starts_with("tls_");
        return if is_real && forcing.iter().any(is_required) { forcing } else { Vec::new() };
    };
    let old = |name: &str| stored.field(name).and_then(Value::as_text).filter(|text| !text.is_empty());
    let parts = given.filter(|name| old(name).is_some_and(|text| id.contains(text))).collect_vec();
    // An id that the cloud assigns ends in something of its own.
    let ends_it = |text: &str| id.strip_suffix(text).is_some_and(|start| !start.ends_with(char::is_alphanumeric));
    if parts.iter().any(|name| old(name).is_some_and(ends_it)) { parts } else { Vec::new() }
}

/// The harm of making these instances while their old objects exist.
pub fn clash(context: &Context, instances: Vec<Address>) -> Harm {
    let is_named = |address: &Address| address.type_name().is_some_and(|it| context.providers.naming(it).is_some());
    if instances.iter().all(is_named) { Harm::TakesHeldName(instances) } else { Harm::Duplicates(instances) }
}

/// The value at a dotted path, through the first of any nested blocks.
fn at_path(value: Value, path: &str) -> Value {
    path.split('.').fold(value, |value, name| {
        let block = value.items().and_then(<[_]>::first).unwrap_or(&value);
        block.field(name).cloned().unwrap_or(if block.is_unknown() { block.clone() } else { Value::NULL })
    })
}
