//! Drops entries of a `depends_on`, or all of it.

use crate::edit::patch::Edit;
use crate::edit::remove as text;
use crate::findings::cycle::configuration::change::{Change, listing};
use crate::findings::cycle::configuration::site::Site;
use crate::model::config::{ItemKind, Role};
use crate::read::config::syntax::{self, Expr};

/// `sites` are entries of one list.
pub fn remove<'a>(sites: &[Site<'a>]) -> Change<'a> {
    let (site, written) = (&sites[0], listing(sites.iter().map(Site::written)));
    let (holder, targets) = (site.holder(), listing(sites.iter().map(Site::target)));
    let lost = match site.item.kind {
        ItemKind::Call(_) => format!("{holder} as a whole no longer waits for {targets}."),
        _ => format!("{holder} no longer waits for {targets} as a whole."),
    };
    let others = site.item.references.iter().filter(|other| other.role != Role::DependsOn);
    let used = others.filter(|other| sites.iter().any(|site| site.reference.target == other.target));
    let note = match listing(used.map(|other| site.module.text(other.span).to_owned())).as_str() {
        "" => format!("{holder} no longer waits for {targets}."),
        used => format!("{lost} What uses {used} still waits for that."),
    };
    let change = Change::new(format!("remove {written} from the depends_on of {holder}")).note(note);
    Change { edits: edits(sites).unwrap_or_default(), ..change }
}

fn edits<'a>(sites: &[Site<'a>]) -> Option<Vec<Edit<'a>>> {
    let (block, file) = (sites[0].block()?, sites[0].file());
    let attribute = block.body.attribute("depends_on")?;
    let entries = attribute.value.as_list()?;
    let goes = |entry: &Expr| sites.iter().any(|site| entry.span.range().contains(&site.reference.span.range().start));
    let goes: Vec<_> = entries.iter().map(goes).collect();
    Some(if goes.contains(&false) {
        text::remove_from_list(file, &entries.iter().map(|entry| entry.span.range()).collect::<Vec<_>>(), &goes)
    } else if syntax::is_json(file) {
        vec![text::replace(file, attribute.value.span.range(), "[]".into())]
    } else {
        text::remove_from_body(file, [attribute.span.range()])
    })
}
