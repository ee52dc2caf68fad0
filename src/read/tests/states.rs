use std::io::{Cursor, Write};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::read;
use crate::model::state::State;
use crate::terraform::release::Release;

fn objects(state: &State) -> Vec<String> {
    let describe = |object: &crate::model::state::StoredObject| {
        let deposed = object.deposed.as_ref().map(|key| format!(" deposed {key}")).unwrap_or_default();
        let tainted = if object.tainted { " tainted" } else { "" };
        format!("{}{deposed}{tainted} {:?}", object.address, object.dependencies).replace('"', "")
    };
    state.objects.iter().map(describe).collect()
}

fn version_4() -> String {
    let provider = "provider[\"registry.opentofu.org/hashicorp/aws\"].east";
    let instances = json!([
        { "index_key": 0, "status": "tainted", "create_before_destroy": true, "dependencies": ["data.d_e.f"],
          "attributes": { "tags": { "Name": "blue-web" }, "password": "hunter2" },
          "sensitive_attributes": [[{ "type": "get_attr", "value": "password" }]] },
        { "index_key": "k", "deposed": "0a1b2c3d", "attributes": { "name": "green" }, "provider": format!("{provider}[\"k\"]") },
    ]);
    let resource = json!({ "module": "module.m[\"x\"]", "mode": "managed", "type": "a_b", "name": "c",
                           "provider": provider, "instances": instances });
    json!({ "version": 4, "terraform_version": "1.11.5", "resources": [resource] }).to_string()
}

#[test]
fn version_4_gives_flags_and_searches_only_plain_values() {
    let state = &read(version_4()).states[0];
    assert_eq!(
        objects(state),
        ["module.m[x].a_b.c[0] tainted [data.d_e.f]", "module.m[x].a_b.c[k] deposed 0a1b2c3d []"]
    );
    assert_eq!((state.release, state.refreshed), (Some(Release::opentofu(1, 11, 5)), false));
    let [counted, keyed] = &state.objects[..] else { panic!("two objects") };
    assert_eq!((counted.create_before_destroy, keyed.create_before_destroy), (Some(true), Some(false)));
    assert_eq!(counted.provider, keyed.provider);
    assert!(counted.values.mention("blue") && !counted.values.mention("hunter2") && keyed.values.mention("green"));
}

#[test]
fn old_dependencies_become_absolute_blocks() {
    let modules = json!([
        { "path": ["root"], "resources": { "a_b.c.1": { "depends_on": ["module.m", "local.x"], "primary": {}, "deposed": [{}] } } },
        { "path": ["root", "m"], "resources": {
            "a_b.d": { "depends_on": ["data.a_b.e.*", "a_b.f.0"], "primary": { "tainted": true } } } },
    ]);
    let state = &read(json!({ "version": 3, "modules": modules }).to_string()).states[0];
    let inner = "module.m.a_b.d tainted [module.m.a_b.f, module.m.data.a_b.e]";
    assert_eq!(objects(state), ["a_b.c[1] [module.m.a_b.d]", "a_b.c[1] deposed 0 [module.m.a_b.d]", inner]);

    let resource =
        json!({ "module": "module.m", "type": "a_b", "name": "c", "instances": [{ "depends_on": ["a_b.d[0]"] }] });
    let early = &read(json!({ "version": 4, "resources": [resource] }).to_string()).states[0];
    assert_eq!(objects(early), ["module.m.a_b.c [module.m.a_b.d]"]);
}

#[test]
fn a_plan_in_json_holds_refreshed_state() {
    let resource = json!({ "mode": "managed", "type": "a_b", "name": "c", "index": 2, "depends_on": ["a_b.d"],
                           "values": { "name": "blue", "keys": ["hunter2"] }, "sensitive_values": { "keys": [true] } });
    let root = json!({ "child_modules": [{ "address": "module.m[0]", "resources": [resource] }] });
    let shown = json!({ "format_version": "1.0", "values": { "root_module": root } });
    let plan =
        json!({ "format_version": "1.2", "terraform_version": "1.5.7", "resource_changes": [], "prior_state": shown });
    for (document, refreshed) in [(&shown, false), (&plan, true)] {
        let state = &read(document.to_string()).states[0];
        assert_eq!((objects(state), state.refreshed), (vec!["module.m[0].a_b.c[2] [a_b.d]".to_owned()], refreshed));
        assert!(state.objects[0].values.mention("blue") && !state.objects[0].values.mention("hunter2"));
    }
    assert_eq!(read(plan.to_string()).release, Some(Release::terraform(1, 5, 7)));
}

#[test]
fn a_saved_plan_is_laid_out_as_a_checkout() {
    let manifest =
        r#"[{"Key":"","Dir":"."},{"Key":"m","Dir":"..\\shared\\m"},{"Key":"m.n","Dir":".terraform/modules/m.n"}]"#;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("tfplan", "\x08\x03"),
        ("tfstate", &version_4()),
        ("tfconfig/m-/a.tf", ""),
        ("tfconfig/m-m/b.tf", ""),
        ("tfconfig/m-m.n/c.tf", ""),
        ("tfconfig/modules.json", manifest),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    let clues = read(archive.finish().unwrap().into_inner());
    let paths: Vec<_> = clues.saved_configs[0].1.0.keys().collect();
    assert_eq!(paths, ["../shared/m/b.tf", ".terraform/modules/m.n/c.tf", ".terraform/modules/modules.json", "a.tf"]);
    assert!(clues.states[0].refreshed);
    assert_eq!((clues.plans.len(), clues.release), (1, Some(Release::opentofu(1, 11, 5))));
}
