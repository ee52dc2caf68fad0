//! What is known to be harmless. Whatever these rules do not cover stays hidden.

use crate::providers::{Block, Kind};

/// What a value at some place can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// It is marked as sensitive.
    Secret,
    Unknown,
    /// The address of a service, where a path or a user could be a secret.
    Origin,
    /// A name, an identifier or a setting.
    Word,
    /// A description.
    Prose,
}

/// The last words of arguments that name or set something. Providers leave many secrets unmarked, such as a script or
/// a key of their own, so it is not enough that the schema has no mark.
const NAMING: &str = "\
    access account acl action address algorithm alias ami architecture arn backend block branch bucket channel charset \
    chart cidr class cluster collation configuration database destination direction domain duration edition effect \
    email encryption engine environment event family flow folder format fqdn group handler host hostname id identifier \
    image interval ip label level link location member method metric mode name namespace network offer operator owner \
    path pattern period permission platform policy port prefix principal priority profile project protocol publisher \
    purpose queue range realm region resource ring role rule runtime scheme scope server service sid size sku source \
    spec stage state statistic status strategy subnet subnetwork suffix table tag target tenancy test tier timeout \
    topic type uid unit usage user username variable version visibility zone";
const ADDRESSING: &str = "audience endpoint issuer origin repository uri url";
const DESCRIBING: &str = "description schedule title";
/// The keys of an access policy that only name things.
const IN_POLICY: &str = "AWS Action Effect Federated NotAction NotResource Principal Resource Service Sid Version";

/// The services whose condition keys, such as `aws:SourceArn`, policies name most.
const IN_CONDITIONS: &str = "AWS aws ec2 iam kms s3 sts";

fn has(list: &str, word: &str) -> bool {
    let singulars = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    list.split(' ').any(|listed| singulars.contains(&Some(listed)))
}

/// `path` leads through the nested blocks and the argument, and on through the keys of its value.
pub fn in_schema(schema: &Block, path: &[&str]) -> Place {
    let Some(along) = schema.along(&path.join(".")) else { return Place::Unknown };
    let Some(argument) = along.last() else { return Place::Unknown };
    let (words, keys) = (argument.name.rsplit('_').collect::<Vec<_>>(), &path[along.len().min(path.len())..]);
    let is_credential = |name: &str| {
        ["secret", "passw", "token", "external", "key"].iter().any(|word| name.to_lowercase().contains(word))
    };
    match (argument.kind, keys) {
        _ if along.iter().any(|attribute| attribute.sensitive) => Place::Secret,
        (Kind::Map, _) if has("tag label selector", words[0]) && !keys.iter().any(|key| is_credential(key)) => {
            Place::Prose
        }
        (Kind::String, [.., key]) if words.contains(&"policy") && has(IN_POLICY, key) => Place::Word,
        (Kind::String, [.., "name"]) => Place::Word,
        (Kind::Number | Kind::Bool, []) => Place::Word,
        (Kind::String | Kind::List | Kind::Set, []) => match words[..] {
            ["id", before, ..] if is_credential(before) && !words.contains(&"kms") => Place::Unknown,
            ["name", "display", ..] => Place::Prose,
            [last, ..] if has(NAMING, last) => Place::Word,
            [last, ..] if has(ADDRESSING, last) => Place::Origin,
            [last, ..] if has(DESCRIBING, last) => Place::Prose,
            _ => Place::Unknown,
        },
        _ => Place::Unknown,
    }
}

/// Whether a part of a string may be shown at that place. `start` is the text of the whole string from its start.
pub fn fits(place: Place, part: &str, start: &str) -> bool {
    let is_made_of =
        |signs: &str| part.chars().all(|character| character.is_alphanumeric() || signs.contains(character));
    // What stands before an @ in a URL is a user, and often a password.
    let string = start.split(['"', '\n']).next().unwrap_or_default();
    let has_user = string.split('@').rev().nth(1).is_some_and(|user| user.contains(':') && !is_member(user));
    let after_host = string.split_once("://").and_then(|(_, rest)| rest.split_once('/')).map_or("", |(_, path)| path);
    match place {
        Place::Secret => false,
        _ if is_public_anywhere(part, string) => true,
        _ if has_user => false,
        Place::Unknown => false,
        Place::Origin => is_made_of("-_.:/*") && !after_host.contains(char::is_alphanumeric),
        Place::Word => is_made_of("-_.:/*@%~+") && after_host.is_empty(),
        Place::Prose => is_made_of("-_.:/*@%,;'()+& ") && after_host.is_empty(),
    }
}

/// Such as `serviceAccount:deployer`.
fn is_member(text: &str) -> bool {
    text.split_once(':').is_some_and(|(kind, name)| has("user group serviceAccount", kind) && !name.contains(':'))
}

/// Shapes that no secret has: punctuation, a port, a network, an ARN, a service or condition key of AWS, a relative path.
fn is_public_anywhere(part: &str, string: &str) -> bool {
    let is_plain = part.chars().all(|character| character.is_ascii_alphanumeric() || "-_.:/*".contains(character));
    let is_network = part.split_once('/').map_or(part, |(address, _)| address).parse::<core::net::IpAddr>().is_ok();
    let is_short_number = part.trim_matches([':', '/']).parse::<u16>().is_ok();
    let is_condition_key =
        string.split_once(':').is_some_and(|(service, key)| has(IN_CONDITIONS, service) && !key.starts_with('/'));
    let is_named = ["arn:", "./", "../"].iter().any(|start| string.starts_with(start))
        || part.ends_with(".amazonaws.com")
        || is_condition_key;
    let is_filler = part
        .replace("%s", "")
        .replace("%d", "")
        .replace("\\n", "")
        .chars()
        .all(|character| "-_.,:/*@= ".contains(character));
    is_filler
        || matches!(part, "true" | "false" | "http://" | "https://")
        || is_plain && (is_network || is_short_number || is_named)
}

/// Whether a line of a heredoc holds no word but those of a JSON policy that names actions and resources.
pub fn is_plain_policy(line: &str) -> bool {
    let is_action = |word: &str| {
        let is_service = |service: &str| service.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        let is_verb = |verb: &str| verb.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'*');
        word.split_once(':').is_some_and(|(service, verb)| {
            is_service(service) && is_verb(verb) && !verb.starts_with(char::is_lowercase)
        })
    };
    let is_plain = |word: &str| {
        let is_known = has(IN_POLICY, word) || has("Allow Deny Statement 2008-10-17 2012-10-17", word);
        !word.contains(char::is_alphanumeric)
            || line.contains('"')
                && (is_known || is_action(word) || word.starts_with("arn:") || word.ends_with(".amazonaws.com"))
    };
    let words: Vec<_> = line
        .split(|character: char| character.is_whitespace() || "\"{}[],".contains(character))
        .filter(|word| !matches!(*word, "" | ":"))
        .collect();
    words.iter().enumerate().all(|(index, word)| is_plain(word) || index > 0 && words[index - 1] == "Sid")
}
