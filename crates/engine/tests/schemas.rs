#![cfg(test)]

use std::fs;

/// Rewrites those that are stale, so that failing once is how they are updated.
#[test]
fn the_published_schemas_match_the_types() {
    let mut stale = Vec::new();
    for (name, schema) in cauce_engine::schemas() {
        let path = format!("{}/../../schemas/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let current = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if fs::read_to_string(&path).ok().as_ref() != Some(&current) {
            fs::write(path, current).unwrap();
            stale.push(name);
        }
    }
    assert!(stale.is_empty(), "commit the rewritten schemas: {stale:?}");
}
