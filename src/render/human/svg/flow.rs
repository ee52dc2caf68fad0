//! Breaking text into lines. SVG does not wrap, and no font is at hand, so widths are generous estimates.

use html_escape::encode_text;
use unicode_width::UnicodeWidthChar;

use crate::report::Span;
use crate::words::Worded;

/// Text in one style. `class` names rules of the picture's style sheet.
#[derive(Clone, Debug)]
pub struct Run {
    class: String,
    text: String,
}

impl Run {
    pub fn new(class: &str, text: &str) -> Run {
        Run { class: class.to_owned(), text: text.replace('\t', "  ") }
    }

    /// A sentence, with its code set as code.
    pub fn prose(class: &str, sentence: impl Worded) -> Vec<Run> {
        let run = |span| match span {
            Span::Words(words) => Run::new(class, words),
            Span::Code(code) => Run::new(format!("code {class}").trim(), code),
        };
        sentence.text().spans().into_iter().map(run).collect()
    }
}

/// Lines of text, measured.
pub struct Flow {
    lines: Vec<Vec<Run>>,
    size: f64,
    indent: f64,
    pub width: f64,
}

/// One character with its run and its width.
type Glyph<'a> = (char, &'a Run, f64);

impl Flow {
    pub fn new(runs: &[Run], size: f64, room: f64) -> Flow {
        let glyphs: Vec<Glyph> = runs
            .iter()
            .flat_map(|run| run.text.chars().map(move |letter| (letter, run, advance(letter, &run.class) * size)))
            .collect();
        let mut flow = Flow { lines: Vec::new(), size, indent: 0.0, width: 0.0 };
        let mut rest = glyphs.as_slice();
        while !rest.is_empty() {
            let (line, after) = rest.split_at(line_end(rest, room));
            flow.width = flow.width.max(line.iter().map(|glyph| glyph.2).sum::<f64>().min(room).ceil());
            let run = |like: &[Glyph]| Run { class: like[0].1.class.clone(), text: like.iter().map(|g| g.0).collect() };
            flow.lines.push(line.chunk_by(|a, b| std::ptr::eq(a.1, b.1)).map(run).collect());
            rest = after;
        }
        flow
    }

    /// Indents every line but the first.
    pub fn hanging(self, indent: f64) -> Flow {
        Flow { indent, ..self }
    }

    pub fn height(&self) -> f64 {
        self.lines.len().max(1) as f64 * self.leading()
    }

    fn leading(&self) -> f64 {
        (self.size * 1.42).round()
    }

    /// The `<text>` elements, from a top left corner.
    pub fn draw(&self, x: f64, top: f64) -> String {
        let span = |run: &Run| match run.class.as_str() {
            "" => encode_text(&run.text).into_owned(),
            class => format!("<tspan class=\"{class}\">{}</tspan>", encode_text(&run.text)),
        };
        let line = |(index, runs): (usize, &Vec<Run>)| {
            let x = if index == 0 { x } else { x + self.indent };
            let baseline = (top + index as f64 * self.leading() + self.size * 1.05).round();
            let spans: String = runs.iter().map(span).collect();
            format!(
                "<text x=\"{x}\" y=\"{baseline}\" font-size=\"{}\" xml:space=\"preserve\">{spans}</text>\n",
                self.size
            )
        };
        self.lines.iter().enumerate().map(line).collect()
    }
}

/// Breaks after a space if that leaves a fair line, else after a part of an address, else anywhere.
fn line_end(glyphs: &[Glyph], room: f64) -> usize {
    let mut used = 0.0;
    let overflows = |glyph: &Glyph| {
        used += glyph.2;
        used > room && glyph.0 != ' '
    };
    let Some(fitting) = glyphs.iter().position(overflows) else { return glyphs.len() };
    let last = |breaks: &str| glyphs[..fitting].iter().rposition(|glyph| breaks.contains(glyph.0)).map(|at| at + 1);
    let word_fits_a_line = |&start: &usize| {
        glyphs[start..].iter().take_while(|glyph| glyph.0 != ' ').map(|glyph| glyph.2).sum::<f64>() <= room
    };
    let within_name = || last(". ").filter(|&end| end > fitting / 3).or_else(|| last("_/-,"));
    last(" ").filter(word_fits_a_line).or_else(within_name).unwrap_or(fitting.max(1))
}

/// In ems.
fn advance(letter: char, class: &str) -> f64 {
    let columns = letter.width().unwrap_or(1) as f64;
    let proportional = match letter {
        _ if class.contains("code") => return 0.61 * columns,
        'i' | 'j' | 'l' | 'f' | 't' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' => 0.29,
        'r' | '(' | ')' | '-' | '"' => 0.37,
        'm' | 'w' | 'M' | 'W' | '%' | '…' => 0.9,
        _ if letter.is_uppercase() => 0.72,
        _ => 0.57 * columns,
    };
    if class.contains("bold") { proportional * 1.08 } else { proportional }
}
