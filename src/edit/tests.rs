use super::*;
use crate::folder::MemoryFolder;
use crate::terraform::address::Address;

/// The text of a file after changes to the block `a.b`, which must be the same with CRLF.
fn edited(text: &str, change: impl for<'a> Fn(&Declared<'a>) -> Vec<Option<Edits<'a>>>) -> String {
    let [plain, windows] = [text.to_owned(), text.replace('\n', "\r\n")].map(|text| {
        let folder = MemoryFolder([("main.tf".to_owned(), text.into())].into());
        let config = crate::read::config::load(".", &folder, None).unwrap();
        let block = Declared::find(&config, &Address::parse("a.b")).unwrap();
        let edits: Edits = change(&block).into_iter().map(Option::unwrap).collect();
        edits.by_file().unwrap()[0].edited()
    });
    assert_eq!(plain.replace('\n', "\r\n"), windows);
    plain
}

fn resource(body: &str) -> String {
    format!("resource \"a\" \"b\" {{\n{body}}}\n")
}

#[test]
fn a_new_name_moves_its_neighbours_into_line_and_nothing_else() {
    let old = "  name = \"x\" # why\n  id   = \"${f(\"}\")}#\" # how\n  text = <<EOT\na = 1\nEOT\n\n  far   = 1\n";
    let new = edited(&resource(old), |it| vec![it.rename(&it.block.body.attributes[0], "name_prefix")]);
    let body = "  name_prefix = \"x\"          # why\n  id          = \"${f(\"}\")}#\" # how\n  text        = <<EOT\na = 1\nEOT\n";
    assert_eq!(new, resource(&format!("{body}\n  far   = 1\n")));
}

#[test]
fn removals_leave_no_spare_blank_line() {
    let old = resource("  first {}\n\n  a      = 1\n  longer = 2\n\n  second {\n  }\n\n  third {}\n");
    let new = edited(&old, |it| {
        let body = &it.block.body;
        body.blocks
            .iter()
            .map(|block| block.span)
            .chain([body.attributes[1].span])
            .map(|span| it.remove(span))
            .collect()
    });
    assert_eq!(new, resource("  a = 1\n"));
}

#[test]
fn a_block_on_one_line_is_spread_out() {
    let new = edited("resource \"a\" \"b\" { x = 1 }\n", |it| {
        vec![it.set(&it.block, "long", 2), it.set_lifecycle(&[("create_before_destroy", "true"), ("c", "d")])]
    });
    let lifecycle = "  lifecycle {\n    create_before_destroy = true\n    c                     = d\n  }\n";
    assert_eq!(new, resource(&format!("  x    = 1\n  long = 2\n\n{lifecycle}")));
}

#[test]
fn additions_follow_the_indentation_of_the_file() {
    let old = resource("\tlifecycle {\n\t\tignore_changes = [\n\t\t\ta,\n\t\t]\n\t}\n");
    let new = edited(&old, |it| {
        vec![it.add_to_lifecycle("ignore_changes", &["b".into()]), it.set_lifecycle(&[("prevent_destroy", "true")])]
    });
    assert_eq!(
        new,
        resource("\tlifecycle {\n\t\tignore_changes = [\n\t\t\ta,\n\t\t\tb,\n\t\t]\n\t\tprevent_destroy = true\n\t}\n")
    );
}

#[test]
fn entries_go_with_their_commas() {
    let old = resource("  list = [x, y, x]\n  map = {\n    x    = 1\n    kept = 2\n    xxxxx = 3\n  }\n  only = [x]\n");
    let new = edited(&old, |it| {
        let remove = |value| it.remove_entries(value, |entry| it.text(entry).starts_with('x'));
        it.block.body.attributes.iter().map(|argument| remove(&argument.value)).collect()
    });
    assert_eq!(new, resource("  list = [y]\n  map = {\n    kept = 2\n  }\n  only = []\n"));
}

#[test]
fn appended_blocks_are_formatted_and_keep_their_order() {
    let policy = "jsonencode({\n      A = [{\n  B = 1\n CC = 2\n}]\n    })";
    let new = edited(&resource(""), |it| {
        let added = NewBlock::new("resource", &["c", "d"]).set("id", quoted("${\"")).set("policy", policy);
        vec![it.append(added), it.append(NewBlock::moved("a.b[0]", "a.c"))]
    });
    let added = "resource \"c\" \"d\" {\n  id = \"$${\\\"\"\n  policy = jsonencode({\n    A = [{\n      B  = 1\n      CC = 2\n    }]\n  })\n}\n";
    assert_eq!(new, format!("{}\n{added}\nmoved {{\n  from = a.b[0]\n  to   = a.c\n}}\n", resource("")));
}
