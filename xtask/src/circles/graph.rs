//! Who imports whom, and where that goes round.

use std::collections::{BTreeMap, BTreeSet};

use super::modules::{Modules, Segments};

/// More re-exports in a row than any crate has. It ends a loop of globs.
const MAX_HOPS: usize = 8;

/// The imports between siblings, each with one example. A folder is one unit with all below it.
type Edges = BTreeMap<(String, String), String>;

/// One line for each import that is part of a circle.
pub(super) fn circles(modules: &Modules) -> Vec<String> {
    let edges = edges(modules);
    let in_circles = edges
        .iter()
        .filter(|((from, to), _)| reaches(&edges, to, from));
    in_circles
        .map(|((from, to), example)| format!("{from} -> {to}: {example}"))
        .collect()
}

fn edges(modules: &Modules) -> Edges {
    let mut edges = Edges::new();
    for (from, module) in modules.iter().filter(|(_, own)| !own.words.is_empty()) {
        let imported = module.imports.iter().map(|(_, path)| path);
        for path in imported.chain(&module.mentions) {
            let Some(to) = resolve(modules, from, path, MAX_HOPS).filter(|to| to != from) else {
                continue;
            };
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            edges
                .entry((unit(from, shared), unit(&to, shared)))
                .or_insert_with(|| format!("{} uses {}", name(from), path.join("::")));
        }
    }
    edges
}

/// The child of the common ancestor in which `module` lies, or that ancestor's own file.
fn unit(module: &[String], shared: usize) -> String {
    match module.get(..=shared) {
        Some(child) => name(child),
        None => format!("{} itself", name(module)),
    }
}

fn name(module: &[String]) -> String {
    match module {
        [] => "crate".to_owned(),
        _ => module.join("::"),
    }
}

/// The module that defines what `path` names in `from`, unless that is in another crate.
fn resolve(modules: &Modules, from: &[String], path: &[String], hops: usize) -> Option<Segments> {
    let hops = hops.checked_sub(1)?;
    let mut place = from.to_vec();
    for (index, segment) in path.iter().enumerate() {
        match segment.as_str() {
            "crate" => place.clear(),
            "super" => _ = place.pop()?,
            "self" => {}
            _ => {
                place.push(segment.clone());
                if !modules.contains_key(&place) {
                    place.pop();
                    return look_up(modules, &place, &path[index..], hops);
                }
            }
        }
    }
    Some(place)
}

/// Like [`resolve`], for a path that starts with no child of `place`.
fn look_up(modules: &Modules, place: &[String], path: &[String], hops: usize) -> Option<Segments> {
    let module = modules.get(place)?;
    let (first, rest) = path.split_first()?;
    let follow = |target: &[String], rest| resolve(modules, place, &[target, rest].concat(), hops);
    if let Some((_, target)) = module.imports.iter().find(|(name, _)| name == first) {
        return follow(target, rest);
    }
    if module.words.contains(first) {
        return Some(place.to_vec());
    }
    let mut globs = module.imports.iter().filter(|(name, _)| name == "*");
    globs.find_map(|(_, target)| follow(target, path))
}

fn reaches(edges: &Edges, start: &str, goal: &str) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(unit) = pending.pop() {
        if seen.insert(unit) {
            let outgoing = edges.keys().filter(|(from, _)| from == unit);
            pending.extend(outgoing.map(|(_, to)| to.as_str()));
        }
    }
    seen.contains(goal)
}
