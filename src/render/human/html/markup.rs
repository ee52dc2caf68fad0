//! Text as HTML.

use html_escape::encode_text;

use crate::render::inert::is_unsafe;
use crate::render::outline::{Listing, Place, Tone};
use crate::report::Span;
use crate::words::Worded;
use crate::words::frame::{self, ListingKind};

/// A sentence, with its code set as code.
pub fn prose(sentence: impl Worded) -> String {
    let span = |span| match span {
        Span::Words(words) => encode_text(words).into_owned(),
        Span::Code(code) => format!("<code>{}</code>", encode_text(code)),
    };
    sentence.text().spans().into_iter().map(span).collect()
}

/// An element of that tag and class for each sentence.
pub fn each(tag: &str, class: &str, sentences: impl IntoIterator<Item: Worded>) -> String {
    let class = if class.is_empty() { String::new() } else { format!(" class=\"{class}\"") };
    sentences.into_iter().map(|sentence| format!("<{tag}{class}>{}</{tag}>\n", prose(sentence))).collect()
}

/// A line of source with its reference underlined. `lead` goes before its position.
pub fn excerpt(lead: &str, place: &Place) -> String {
    let [before, reference, after] = place.line();
    let [before, reference, after] = [before.trim_start(), &reference, &after].map(encode_text);
    let position = place.position();
    let remark = place.remark().map(|remark| format!(" <span class=\"caution\">{remark}</span>")).unwrap_or_default();
    format!(
        "<div class=\"excerpt\"><div class=\"bar\"><span>{lead}<span \
         class=\"place\">{}</span>{remark}</span></div><pre>{before}<mark>{reference}</mark>{after}</pre></div>\n",
        encode_text(&position)
    )
}

/// Text with a button that copies it byte for byte.
pub fn listing(listing: &Listing) -> String {
    let line = |line: String| match listing.tone(&line) {
        Tone::Added => format!("<ins>{}</ins>\n", encode_text(&line)),
        Tone::Removed => format!("<del>{}</del>\n", encode_text(&line)),
        Tone::Aside => format!("<span class=\"muted\">{}</span>\n", encode_text(&line)),
        Tone::Plain => format!("{}\n", encode_text(&line)),
    };
    let class = if listing.kind == ListingKind::Commands { "commands" } else { "source" };
    format!(
        "<div class=\"listing\"><div class=\"bar\"><span>{}</span><button type=\"button\" \
         data-copy=\"{}\">{}</button></div><pre class=\"{class}\" tabindex=\"0\">{}</pre></div>\n",
        prose(&listing.caption),
        percent_encoded(&listing.exact),
        frame::button::COPY,
        listing.lines().map(line).collect::<String>()
    )
}

/// An HTML parser would change line ends and some controls, even when they are written as entities.
fn percent_encoded(text: &str) -> String {
    let encoded = |character: char| {
        let text = character.to_string();
        if is_unsafe(character) || "%\"&<>#".contains(character) {
            percent_encoding::utf8_percent_encode(&text, percent_encoding::NON_ALPHANUMERIC).collect()
        } else {
            text
        }
    };
    text.chars().map(encoded).collect()
}
