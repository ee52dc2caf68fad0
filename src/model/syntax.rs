//! One syntax tree for HCL, HCL 1 and JSON, with spans into the file's own bytes.

use crate::source::Span;
use crate::terraform::address::Key;

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// The first word, such as `resource` or `ingress`.
    pub kind: String,
    pub labels: Vec<String>,
    /// Up to and including the closing brace.
    pub span: Span,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    /// From the name to the end of the value.
    pub span: Span,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(f64),
    /// A string with nothing interpolated, or a bare object key.
    Text(String),
    /// The literal and interpolated parts of a string.
    Template(Vec<Expr>),
    List(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    /// A name and what follows it, such as `var.a[0]`.
    Traversal(String, Vec<Step>),
    /// Steps after anything but a name, such as `f(x)[0]`.
    Access(Box<Expr>, Vec<Step>),
    /// A namespaced function is named `provider::p::f`.
    Call(String, Vec<Expr>),
    Parenthesis(Box<Expr>),
    /// The condition and its two results, also of an `if` directive.
    Conditional(Box<[Expr; 3]>),
    /// A `for` expression or directive. `names` are bound in `parts` only.
    For {
        names: Vec<String>,
        collection: Box<Expr>,
        /// The key if it makes a map, the value, and the condition if it has one.
        parts: Vec<Expr>,
        makes: Makes,
    },
    Operation(Operator, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Makes {
    List,
    Map,
    /// A map of lists, with `...`.
    Groups,
    /// It is a directive.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Not,
    Negate,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// The `...` after a call's last argument.
    Spread,
    /// The parser does not keep what it means, as for a very long chain of operators.
    Lost,
}

#[derive(Clone, Debug)]
pub enum Step {
    Name(String),
    /// `[expression]` or `.0`
    Index(Expr),
    /// `[*]` or `.*`
    Splat(Span),
}

impl Step {
    /// How many of the steps after this splat apply to each item: `.*` stops at an index in brackets.
    pub fn reach(&self, after: &[Step]) -> usize {
        let is_short = matches!(self, Step::Splat(span) if span.range().len() == ".*".len());
        after.iter().take_while(|step| !is_short || matches!(step, Step::Name(_))).count()
    }
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}

impl Block {
    /// The kind of block that this is or, for a `dynamic` block, makes.
    pub fn made_kind(&self) -> &str {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }
}

impl Expr {
    /// The expression inside any `(...)` or `"${...}"`.
    pub fn unwrapped(&self) -> &Expr {
        match &self.kind {
            ExprKind::Parenthesis(inner) => inner.unwrapped(),
            ExprKind::Template(parts) if parts.len() == 1 => parts[0].unwrapped(),
            _ => self,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.unwrapped().kind {
            ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Terraform also takes `"true"` and, in 0.11, `1`.
    pub fn as_bool(&self) -> Option<bool> {
        match &self.unwrapped().kind {
            ExprKind::Bool(value) => Some(*value),
            ExprKind::Number(number) => Some(*number != 0.0),
            ExprKind::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Expr]> {
        match &self.unwrapped().kind {
            ExprKind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&[(Expr, Expr)]> {
        match &self.unwrapped().kind {
            ExprKind::Object(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn has_splat(&self) -> bool {
        matches!(&self.kind, ExprKind::Traversal(_, steps) if steps.iter().any(|step| matches!(step, Step::Splat(_))))
    }

    /// The instance key, if this is a literal one.
    pub fn as_key(&self) -> Option<Key> {
        match &self.kind {
            ExprKind::Number(number) if *number >= 0.0 && number.fract() == 0.0 => Some(Key::Index(*number as u64)),
            ExprKind::Text(text) => Some(Key::Text(text.clone())),
            _ => None,
        }
    }

    /// A keyword or an address, bare or quoted, without the keys that are not literal.
    pub fn as_address(&self) -> Option<String> {
        let ExprKind::Traversal(root, steps) = &self.unwrapped().kind else {
            return self.as_text().map(str::to_owned);
        };
        let spell = |step: &Step| match step {
            Step::Name(name) => Some(format!(".{name}")),
            Step::Index(index) => index.as_key().map(|key| key.to_string()),
            Step::Splat(_) => None,
        };
        Some(std::iter::once(root.clone()).chain(steps.iter().filter_map(spell)).collect())
    }

    /// Calls `visit` on each expression directly inside this one.
    pub fn for_each_part<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        let indexes = |steps: &'a [Step]| {
            steps.iter().filter_map(|step| if let Step::Index(index) = step { Some(index) } else { None })
        };
        match &self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {}
            ExprKind::Template(parts)
            | ExprKind::List(parts)
            | ExprKind::Call(_, parts)
            | ExprKind::Operation(_, parts) => parts.iter().for_each(visit),
            ExprKind::Object(entries) => entries.iter().flat_map(|(key, value)| [key, value]).for_each(visit),
            ExprKind::Traversal(_, steps) => indexes(steps).for_each(visit),
            ExprKind::Access(base, steps) => std::iter::once(&**base).chain(indexes(steps)).for_each(visit),
            ExprKind::Parenthesis(inner) => visit(inner),
            ExprKind::Conditional(parts) => parts.iter().for_each(visit),
            ExprKind::For { collection, parts, .. } => std::iter::once(&**collection).chain(parts).for_each(visit),
        }
    }
}
