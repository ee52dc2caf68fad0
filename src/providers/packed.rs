//! The built-in schemas, which `generate/` writes.
//!
//! They are lines sorted by key, cut into the members of an archive. Each member is named by its first key. A line is a
//! key such as `resource.aws_vpc` and its blocks, parted by tabs, with the outermost block last. A block is words
//! `NAME:LETTERS[NUMBER]`. The number is the position of a nested block in the line, or the longest a string may be.

use std::io::{Cursor, read_to_string};
use std::sync::{Arc, LazyLock, OnceLock};

use zip::ZipArchive;

use super::schema::{Attribute, Block, Kind};

const DAMAGED: &str = "a test reads every built-in schema";

static ARCHIVE: LazyLock<ZipArchive<Cursor<&[u8]>>> =
    LazyLock::new(|| ZipArchive::new(Cursor::new(&include_bytes!("data/schemas.zip")[..])).expect(DAMAGED));

static MEMBERS: LazyLock<Vec<Member>> = LazyLock::new(|| {
    let member = |index| Member {
        index,
        first_key: ARCHIVE.name_for_index(index).and_then(Result::ok).expect(DAMAGED).to_string(),
        lines: OnceLock::new(),
    };
    (0..ARCHIVE.len()).map(member).collect()
});

struct Member {
    index: usize,
    first_key: String,
    lines: OnceLock<Vec<Line>>,
}

struct Line {
    key: String,
    blocks: String,
    parsed: OnceLock<Arc<Block>>,
}

impl Member {
    fn lines(&self) -> &[Line] {
        self.lines.get_or_init(|| {
            let text = read_to_string(ARCHIVE.clone().by_index(self.index).expect(DAMAGED)).expect(DAMAGED);
            let lines = text.lines().filter_map(|line| line.split_once('\t'));
            lines
                .map(|(key, blocks)| Line { key: key.into(), blocks: blocks.into(), parsed: OnceLock::new() })
                .collect()
        })
    }
}

pub fn block(key: &str) -> Option<&'static Block> {
    let lines = MEMBERS[MEMBERS.partition_point(|member| *member.first_key <= *key).checked_sub(1)?].lines();
    let line = &lines[lines.binary_search_by(|line| line.key.as_str().cmp(key)).ok()?];
    Some(line.parsed.get_or_init(|| parse(&line.blocks)))
}

#[cfg(test)]
pub fn keys() -> impl Iterator<Item = &'static str> {
    MEMBERS.iter().flat_map(Member::lines).map(|line| line.key.as_str())
}

fn parse(line: &str) -> Arc<Block> {
    let mut blocks = Vec::new();
    for text in line.split('\t') {
        let words = text.split(' ').filter_map(|word| word.split_once(':'));
        let attributes = words.map(|(name, letters)| attribute(name, letters, &blocks)).collect();
        blocks.push(Arc::new(Block { attributes, ..Block::default() }));
    }
    blocks.pop().unwrap_or_default()
}

fn attribute(name: &str, letters: &str, blocks: &[Arc<Block>]) -> Attribute {
    let kind = match letters.as_bytes()[0] {
        b's' => Kind::String,
        b'n' => Kind::Number,
        b'b' => Kind::Bool,
        b'l' => Kind::List,
        b't' => Kind::Set,
        b'm' => Kind::Map,
        b'o' => Kind::Object,
        _ => Kind::Dynamic,
    };
    let has = |letter| letters.contains(letter);
    let number = letters.trim_start_matches(|letter: char| !letter.is_ascii_digit()).parse::<usize>().ok();
    Attribute {
        name: name.into(),
        kind,
        is_block: has('B'),
        is_single: has('I') || has('B') && kind == Kind::Object,
        required: has('R'),
        optional: has('O'),
        computed: has('C'),
        sensitive: has('S') || has('W'),
        write_only: has('W'),
        deprecated: has('D'),
        nested: number.filter(|_| kind != Kind::String).map(|position| blocks[position].clone()),
        replaces: (has('!') || has('=')).then(|| has('!')),
        longest: number.filter(|_| kind == Kind::String),
    }
}
