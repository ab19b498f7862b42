//! Brace expansion: `a{b,c}` is `ab ac`.

use super::walker::TooLarge;
use crate::parse::syntax::Part;

/// The most parts that the words from one word may have together.
const MOST_PARTS: usize = 4096;

type Words<'w> = Vec<Vec<&'w Part>>;

/// Which parts are the braces and commas of a choice. `{}` and `{a}` are only text.
fn active_parts(word: &[Part]) -> Vec<bool> {
    let mut is_active = vec![false; word.len()];
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (index, part) in word.iter().enumerate() {
        match (part, open.last_mut()) {
            (Part::Brace('{'), _) => open.push(vec![index]),
            (Part::Brace(','), Some(marks)) => marks.push(index),
            (Part::Brace('}'), Some(_)) => {
                if let Some(marks) = open.pop().filter(|marks| marks.len() > 1) {
                    marks
                        .into_iter()
                        .chain([index])
                        .for_each(|mark| is_active[mark] = true);
                }
            }
            _ => {}
        }
    }
    is_active
}

pub(super) fn expand(word: &[Part]) -> Result<Words<'_>, TooLarge> {
    let is_active = active_parts(word);
    if !is_active.contains(&true) {
        return Ok(vec![word.iter().collect()]);
    }
    // For each open choice: the words before it, and its finished alternatives.
    let mut open: Vec<(Words<'_>, Words<'_>)> = Vec::new();
    let mut current: Words<'_> = vec![Vec::new()];
    let mut room = MOST_PARTS;
    let mut take = |parts: usize| {
        room.checked_sub(parts)
            .map(|left| room = left)
            .ok_or(TooLarge)
    };
    for (part, is_active) in word.iter().zip(is_active) {
        take(current.len())?;
        match (part, is_active, open.last_mut()) {
            (Part::Brace('{'), true, _) => open.push((
                std::mem::replace(&mut current, vec![Vec::new()]),
                Vec::new(),
            )),
            (Part::Brace(','), true, Some((_, finished))) => {
                finished.extend(std::mem::replace(&mut current, vec![Vec::new()]))
            }
            (_, true, _) => {
                let (starts, mut endings) = open.pop().unwrap_or_default();
                endings.append(&mut current);
                for (start, ending) in starts
                    .iter()
                    .flat_map(|start| endings.iter().map(move |ending| (start, ending)))
                {
                    take(start.len() + ending.len() + 1)?;
                    current.push([&start[..], ending].concat());
                }
            }
            _ => current.iter_mut().for_each(|word| word.push(part)),
        }
    }
    Ok(current)
}
