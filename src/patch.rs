//! Edits as unified diffs.

use crate::secrets::holds_secret;
use crate::source::FileEdit;

/// A diff that applies with `-p1` from the root module. `None` if there is nothing to do, or it could not help
/// showing a secret: `git apply` needs a line on either side of an edit.
pub fn unified_diff(edits: &[FileEdit]) -> Option<String> {
    let diff_of = |edit: &FileEdit| {
        let (file, edited) = (&edit.file, edit.edited());
        // A tab ends a name that has spaces in it.
        let name = |side| format!("{side}/{}{}", file.path, if file.path.contains(' ') { "\t" } else { "" });
        let changes = similar::TextDiff::from_lines(&*file.text, &edited);
        let with_context =
            |lines| changes.unified_diff().context_radius(lines).header(&name('a'), &name('b')).to_string();
        [3, 1].into_iter().map(with_context).find(|diff| !diff.lines().any(holds_secret))
    };
    edits.iter().map(diff_of).collect::<Option<String>>().filter(|diff| !diff.is_empty())
}
