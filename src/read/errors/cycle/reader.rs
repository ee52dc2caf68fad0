//! Puts pieces together into names, and tells where the list ends and other text begins.

use rustc_hash::FxHashSet;

use super::name::{CHECKS, could_be_suffix, is_complete, is_name, is_typical, known_suffix, starts_like_name};
use super::pieces::{Gap, Kind, Piece};

/// The most pieces that one name is broken into, and that a note in the middle of a list has.
pub const REACH: usize = 16;

#[derive(Default)]
pub struct Reader<'a> {
    pieces: &'a [Piece],
    pub names: Vec<String>,
    /// The names so far, without their suffixes.
    addresses: FxHashSet<String>,
    pub commas: bool,
    /// Something that is no name stood where one was due.
    pub has_holes: bool,
    /// The piece after the last name.
    pub end: usize,
}

impl<'a> Reader<'a> {
    /// Reads as far as the list goes.
    pub fn read(pieces: &'a [Piece]) -> Reader<'a> {
        let mut reader = Reader { pieces, ..Reader::default() };
        let mut next = Some(0);
        while let Some(start) = next.filter(|&start| start < pieces.len()) {
            let Some((name, end)) = reader.name_at(start) else {
                reader.has_holes = true;
                next = reader.resumption(start);
                continue;
            };
            reader.add(name);
            reader.end = end;
            reader.commas |= reader.gap(end) == Some(Gap::Comma);
            next = reader.is_continued(end).then_some(end);
        }
        reader
    }

    fn add(&mut self, name: String) {
        let address = name.rsplit_once(" (").filter(|_| name.ends_with(')')).map_or(name.as_str(), |(start, _)| start);
        self.addresses.insert(address.to_owned());
        self.names.push(name);
    }

    fn gap(&self, at: usize) -> Option<Gap> {
        self.pieces.get(at).map(|piece| piece.gap)
    }

    fn ends_row(&self, end: usize) -> bool {
        self.gap(end).is_none_or(|gap| gap >= Gap::Break)
    }

    /// Whether a comma and the start of another name come next.
    fn leads_on(&self, end: usize) -> bool {
        self.pieces.get(end).is_some_and(|next| {
            let has_dot = |piece: &Piece| piece.text.contains(['.', '[']);
            let rest_of_word = self.pieces.get(end + 1).filter(|rest| matches!(rest.gap, Gap::Break | Gap::Cut));
            let is_dotted = has_dot(next) || rest_of_word.is_some_and(has_dot);
            next.gap == Gap::Comma && (next.is_ellipsis() || (next.kind == Kind::Word && is_dotted))
        })
    }

    fn leads_on_to_name(&self, end: usize) -> bool {
        self.gap(end) == Some(Gap::Comma) && starts_like_name(&self.pieces[end].text)
    }

    /// Up to 0.6, an instance was `a.b #1`.
    fn with_old_index(&self, address: String, end: usize) -> (String, usize) {
        let is_index = |next: &&Piece| {
            next.gap == Gap::Space && next.text.strip_prefix('#').is_some_and(|digits| digits.parse::<u32>().is_ok())
        };
        match self.pieces.get(end).filter(is_index) {
            Some(index) => (format!("{address} {}", index.text), end + 1),
            None => (address, end),
        }
    }

    /// In 1.14 and 1.15, an action that runs is `ACTION triggered by RESOURCE`.
    fn with_trigger(&self, address: String, end: usize) -> (String, usize) {
        let is_triggered =
            matches!(&self.pieces[end..], [first, second, ..] if first.text == "triggered" && second.text == "by");
        match is_triggered.then(|| self.address_at(end + 2)).flatten() {
            Some((trigger, end)) => (format!("{address} triggered by {trigger}"), end),
            None => (address, end),
        }
    }

    /// The name that starts at a piece, and the piece after it.
    fn name_at(&self, start: usize) -> Option<(String, usize)> {
        let first = &self.pieces[start];
        if first.kind == Kind::Suffix {
            return known_suffix(&first.text).filter(|name| name == CHECKS).map(|name| (name, start + 1));
        }
        let is_between_names = starts_like_name(&first.text) && (start == 0 || first.gap == Gap::Comma);
        let unknown_form =
            || (is_between_names && self.leads_on_to_name(start + 1)).then(|| (first.text.clone(), start + 1));
        let (address, end) = self.address_at(start).or_else(unknown_form)?;
        let (address, end) = self.with_old_index(address, end);
        let (address, end) = self.with_trigger(address, end);
        let (name, end) = self.with_suffix(address, self.past_remark(end))?;
        // A line of other text can start with a file name, or with an address and a colon.
        let is_loose_list = self.names.first().is_none_or(|name| !is_typical(name));
        let is_in_list = self.leads_on(end) || (self.ends_cleanly(end) && (is_typical(&name) || is_loose_list));
        let starts_row = first.row > self.pieces[start.saturating_sub(1)].row;
        (!starts_row || is_in_list).then_some((name, end))
    }

    fn ends_cleanly(&self, end: usize) -> bool {
        let is_closing = |next: &Piece| next.is_ellipsis() || next.kind == Kind::Stray && !":=/@".contains(&next.text);
        self.ends_row(end) || is_closing(&self.pieces[end])
    }

    /// The longest run of words that makes an address. Joining two needs a sign that they were one.
    fn address_at(&self, start: usize) -> Option<(String, usize)> {
        let mut text = String::new();
        let mut best = None;
        let mut is_sure = true;
        for (at, piece) in self.pieces.iter().enumerate().skip(start).take(REACH) {
            let follows_note = text.starts_with('<') && text.ends_with('>');
            if piece.kind != Kind::Word || follows_note || (at > start && piece.gap >= Gap::Arrow) {
                break;
            }
            is_sure &= at == start || (was_split(&text, piece) && self.ends_cleanly(at + 1));
            text += &piece.text;
            let has_spaces = self.pieces[start + 1..=at].iter().filter(|piece| piece.gap == Gap::Space).count() > 1;
            let address = without_punctuation(&text).unwrap_or(&text);
            if !has_spaces && is_name(address) && (is_sure || self.confirms(address, at + 1)) {
                best = Some((address.to_owned(), at + 1));
            }
        }
        best
    }

    fn confirms(&self, address: &str, end: usize) -> bool {
        let suffix = self.pieces.get(end).filter(|next| next.gap != Gap::Comma);
        self.leads_on(end)
            || suffix.is_some_and(|next| known_suffix(&next.text).is_some())
            || self.addresses.contains(address)
    }

    /// Skips what a person or CDKTF put in parentheses after an address, if more of the list follows.
    fn past_remark(&self, at: usize) -> usize {
        let [remark, next, ..] = &self.pieces[at..] else { return at };
        let is_remark = remark.kind == Kind::Suffix
            && remark.gap == Gap::Space
            && !remark.is_ellipsis()
            && known_suffix(&remark.text).is_none();
        let has_suffix = next.gap == Gap::Space && known_suffix(&next.text).is_some();
        at + usize::from(is_remark && (has_suffix || (self.leads_on(at + 1) && !could_be_suffix(&remark.text))))
    }

    /// `None` if the text stops inside the name.
    fn with_suffix(&self, address: String, end: usize) -> Option<(String, usize)> {
        let Some(next) = self.pieces.get(end).filter(|next| next.gap != Gap::Comma && next.text != CHECKS) else {
            return Some((address, end));
        };
        if next.gap == Gap::None && next.is_ellipsis() {
            return None;
        }
        if next.kind != Kind::Suffix || next.is_ellipsis() {
            return Some((address, end));
        }
        let is_new_kind = could_be_suffix(&next.text)
            && (self.leads_on(end + 1)
                || (next.gap == Gap::Space && !next.text.contains(' ') && self.ends_row(end + 1)));
        match known_suffix(&next.text).or_else(|| is_new_kind.then(|| next.text.clone())) {
            // OpenTofu leaves out the space in this one.
            Some(suffix) if suffix == "(input)" && next.gap == Gap::None => Some((address + &suffix, end + 1)),
            Some(suffix) => Some((format!("{address} {suffix}"), end + 1)),
            None => next.text.ends_with(')').then_some((address, end)),
        }
    }

    /// Whether the list goes on after a name. From 1.16 it has no commas.
    fn is_continued(&self, end: usize) -> bool {
        let Some(next) = self.pieces.get(end) else { return false };
        let is_listed = |(name, after): (String, usize)| {
            (is_typical(&name) || next.gap > Gap::Space) && (self.ends_cleanly(after) || self.name_at(after).is_some())
        };
        next.gap == Gap::Comma
            || (next.is_ellipsis() && (next.gap <= Gap::Space || self.resumption(end).is_some()))
            || (!self.commas && self.name_at(end).is_some_and(is_listed))
    }

    /// Where names start again after something that is none: later in the row, or after an ellipsis or a note.
    fn resumption(&self, start: usize) -> Option<usize> {
        let mut is_elided = self.pieces[start].text.starts_with(['<', '[', '(']);
        (start + 1..self.pieces.len()).take(REACH).find(|&at| {
            let piece = &self.pieces[at];
            is_elided |= self.pieces[at - 1].is_ellipsis();
            let is_same_list = piece.gap == Gap::Comma && piece.row == self.pieces[start].row && !self.names.is_empty();
            let is_listed = |(name, end): (String, usize)| is_typical(&name) && self.ends_cleanly(end);
            (is_elided || is_same_list) && piece.gap != Gap::None && self.name_at(at).is_some_and(is_listed)
        })
    }
}

/// Whether the end of a row fell inside a word.
fn was_split(before: &str, piece: &Piece) -> bool {
    let goes_on = piece.text.starts_with(['.', '[', '_', '-']) && is_name(&format!("{before}{}", piece.text));
    let is_unfinished = before.ends_with(['-', '_']) || (!is_complete(before) && piece.text.contains(['.', '[']));
    let is_other_text = piece.text.starts_with("---")
        || piece.text.strip_prefix('[').is_some_and(|inside| inside.starts_with(char::is_alphabetic));
    !is_other_text && (piece.gap == Gap::Cut || (piece.gap == Gap::Break && (goes_on || is_unfinished)))
}

/// Without the full stop of a sentence, or the end of Markdown's bold.
fn without_punctuation(text: &str) -> Option<&str> {
    let bare = text.strip_suffix('.').or_else(|| text.strip_suffix("**").filter(|bare| !bare.ends_with('*')))?;
    is_complete(bare).then_some(bare)
}
