//! Reads a crate's modules, and the paths that each one names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemMod};

/// The segments of a path. A module's own is counted from the crate's root.
pub(super) type Segments = Vec<String>;
pub(super) type Modules = BTreeMap<Segments, Module>;
/// Gives a file's text, if there is such a file.
pub(super) type ReadFile<'r> = &'r dyn Fn(&Path) -> Option<String>;

#[derive(Default)]
pub(super) struct Module {
    /// What `use` brings in, by the name that it has here. A glob's name is `*`.
    pub(super) imports: Vec<(String, Segments)>,
    /// The paths in everything else.
    pub(super) mentions: Vec<Segments>,
    /// The names of its own items, and more words. Empty if it only declares and re-exports.
    pub(super) words: BTreeSet<String>,
}

/// Test code is left out.
pub(super) fn load(root: &Path, read: ReadFile<'_>) -> Result<Modules> {
    let mut loader = Loader {
        read,
        modules: Modules::new(),
    };
    loader.file(&[], root, root.parent().unwrap_or(root))?;
    Ok(loader.modules)
}

struct Loader<'r> {
    read: ReadFile<'r>,
    modules: Modules,
}

impl Loader<'_> {
    /// `folder` is where the module's children are.
    fn file(&mut self, name: &[String], file: &Path, folder: &Path) -> Result<()> {
        let unreadable = || format!("cannot read {}", file.display());
        let text = (self.read)(file).with_context(unreadable)?;
        let items = syn::parse_file(&text).with_context(unreadable)?.items;
        self.items(name, &items, file, folder)
    }

    fn items(&mut self, name: &[String], items: &[Item], file: &Path, folder: &Path) -> Result<()> {
        self.modules.entry(name.to_vec()).or_default();
        for item in items.iter().filter(|item| !is_for_tests(item)) {
            let module = self.modules.entry(name.to_vec()).or_default();
            match item {
                Item::Mod(child) => self.child(name, child, file, folder)?,
                Item::Use(import) => {
                    let tokens = tokens_of(import.tree.to_token_stream());
                    module.imports.extend(read_tree(&[], &tokens).0);
                }
                other => module.scan(&tokens_of(other.to_token_stream()), true),
            }
        }
        Ok(())
    }

    fn child(
        &mut self,
        parent: &[String],
        child: &ItemMod,
        file: &Path,
        folder: &Path,
    ) -> Result<()> {
        let name = [parent, &[child.ident.to_string()]].concat();
        let folder = folder.join(child.ident.to_string());
        if let Some((_, items)) = &child.content {
            return self.items(&name, items, file, &folder);
        }
        let given = given_files(child);
        for path in &given {
            let file = file.with_file_name(path);
            self.file(&name, &file, file.parent().unwrap_or(&folder))?;
        }
        match folder.with_extension("rs") {
            _ if !given.is_empty() => Ok(()),
            beside if (self.read)(&beside).is_some() => self.file(&name, &beside, &folder),
            _ => self.file(&name, &folder.join("mod.rs"), &folder),
        }
    }
}

/// The files in `path` attributes, of which `cfg_attr` may give one for each platform.
fn given_files(module: &ItemMod) -> Vec<String> {
    let mut files = Vec::new();
    for attribute in module
        .attrs
        .iter()
        .filter(|own| !own.path().is_ident("doc"))
    {
        let text = attribute.to_token_stream().to_string();
        let paths = text.split('"').filter(|piece| piece.ends_with(".rs"));
        files.extend(paths.map(str::to_owned));
    }
    files
}

impl Module {
    /// Tokens, unlike a syntax tree, also show the paths inside macros.
    fn scan(&mut self, mut tokens: &[TokenTree], is_top: bool) {
        while let Some(token) = tokens.first() {
            let mut length = 1;
            match token {
                TokenTree::Group(group) => self.scan(&tokens_of(group.stream()), false),
                TokenTree::Ident(_) if starts_with_colons(&tokens[1..]) => {
                    let paths;
                    (paths, length) = read_tree(&[], tokens);
                    self.mentions
                        .extend(paths.into_iter().map(|(_, path)| path));
                }
                TokenTree::Ident(word) if is_top => _ = self.words.insert(word.to_string()),
                _ => {}
            }
            tokens = &tokens[length..];
        }
    }
}

/// Reads `a::b`, `a::*`, `a::b as c` or `a::{…}`, and says how many tokens that took.
fn read_tree(prefix: &[String], tokens: &[TokenTree]) -> (Vec<(String, Segments)>, usize) {
    match tokens {
        [TokenTree::Ident(word), rest @ ..] => {
            let mut path = prefix.to_vec();
            if word != "self" || prefix.is_empty() {
                path.push(word.to_string());
            }
            if starts_with_colons(rest) {
                let (paths, length) = read_tree(&path, &rest[2..]);
                return (paths, length + 3);
            }
            let name = match rest {
                [TokenTree::Ident(keyword), alias, ..] if keyword == "as" => alias.to_string(),
                _ => path.last().cloned().unwrap_or_default(),
            };
            (vec![(name, path)], 1)
        }
        [TokenTree::Group(group), ..] => {
            let members = tokens_of(group.stream());
            let trees = members.split(|token| is_sign(token, ','));
            let trees = trees.filter(|tree| !tree.is_empty());
            (
                trees.flat_map(|tree| read_tree(prefix, tree).0).collect(),
                1,
            )
        }
        // A glob, or the type arguments of a call.
        _ => (vec![("*".to_owned(), prefix.to_vec())], 0),
    }
}

fn is_for_tests(item: &Item) -> bool {
    let tokens = tokens_of(item.to_token_stream());
    let mut attributes = tokens
        .chunks_exact(2)
        .take_while(|pair| is_sign(&pair[0], '#'));
    attributes.any(|pair| {
        let text = pair[1].to_string().replace(' ', "");
        text == "[cfg(test)]" || text.starts_with("[cfg(all(test,")
    })
}

fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    let is_joint = |token: &TokenTree| matches!(token, TokenTree::Punct(sign) if sign.spacing() == proc_macro2::Spacing::Joint);
    matches!(tokens, [first, second, ..] if is_sign(first, ':') && is_joint(first) && is_sign(second, ':'))
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == sign)
}

fn tokens_of(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}
