//! Bash's lists, pipelines and compound commands.

use super::cursor::{Cursor, Parsed};
use super::syntax::{
    Assignment, Body, Chain, Fault, Part, Pipeline, Script, Stage, Word, bare, is_name,
    is_name_letter,
};
use super::words::ends_word;

/// Words that end the list before them.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Cursor<'_> {
    pub(super) fn whole_script(&mut self, script: &mut Script) -> Parsed<()> {
        self.chains(script)?;
        let is_complete = self.rest.is_empty() && self.pending.is_empty();
        is_complete.then_some(()).ok_or(Fault::Syntax)
    }

    /// A list, up to whatever closes it.
    pub(super) fn script(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        self.nested(|cursor| cursor.chains(&mut script))?;
        Ok(script)
    }

    fn chains(&mut self, script: &mut Script) -> Parsed<()> {
        loop {
            self.skip_lines()?;
            if self.is_at_end_of_list() {
                return Ok(());
            }
            let mut chain = self.chain()?;
            chain.is_background = self.eat("&");
            let is_ended = chain.is_background
                || self.is_at_end_of_list()
                || self.is_at("\n")
                || self.eat(";");
            script.push(chain);
            if !is_ended {
                return Err(Fault::Syntax);
            }
        }
    }

    fn is_at_end_of_list(&self) -> bool {
        self.rest.is_empty()
            || [")", ";;", ";&"].iter().any(|end| self.is_at(end))
            || CLOSERS.iter().any(|closer| self.is_at_keyword(closer))
    }

    fn is_at_keyword(&self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(ends_word)
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.is_at_keyword(keyword) && self.eat(keyword)
    }

    fn script_until(&mut self, keyword: &str) -> Parsed<Script> {
        let script = self.script()?;
        self.eat_keyword(keyword)
            .then_some(script)
            .ok_or(Fault::Syntax)
    }

    fn chain(&mut self) -> Parsed<Chain> {
        let mut chain = Chain::default();
        let mut is_fallback = false;
        loop {
            let mut is_negated = false;
            loop {
                if self.eat_keyword("!") {
                    is_negated = true;
                } else if !self.eat_time() {
                    break;
                }
            }
            chain.pipelines.push(Pipeline {
                is_fallback,
                is_negated,
                stages: self.stages()?,
            });
            is_fallback = self.eat("||");
            if !is_fallback && !self.eat("&&") {
                return Ok(chain);
            }
            self.skip_lines()?;
        }
    }

    fn stages(&mut self) -> Parsed<Vec<Stage>> {
        let mut stages = vec![self.stage()?];
        while !self.is_at("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines()?;
            stages.push(self.stage()?);
        }
        Ok(stages)
    }

    /// With an option other than `-p`, `time` is left to be read as a program.
    fn eat_time(&mut self) -> bool {
        let start = self.rest;
        if self.eat_keyword("time") && (self.eat_keyword("-p") || !self.is_at("-")) {
            return true;
        }
        self.rest = start;
        false
    }

    fn stage(&mut self) -> Parsed<Stage> {
        let Some(body) = self.compound()? else {
            return self.simple();
        };
        self.skip_blanks();
        let (start, mut redirects) = (self.rest, Vec::new());
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
            self.skip_blanks();
        }
        let text = self.since(start).trim_end().to_owned();
        Ok(Stage {
            body,
            redirects,
            text,
        })
    }

    fn compound(&mut self) -> Parsed<Option<Body>> {
        self.skip_blanks();
        let body = if self.eat("((") {
            Body::Branches(vec![self.arithmetic()?], Vec::new())
        } else if self.eat("(") {
            let script = self.script()?;
            self.expect(")")?;
            Body::Subshell(script)
        } else if self.eat_keyword("{") {
            Body::Group(self.script_until("}")?)
        } else if self.eat_keyword("if") {
            self.if_clauses()?
        } else if self.eat_keyword("while") || self.eat_keyword("until") {
            let mut script = self.script_until("do")?;
            script.extend(self.script_until("done")?);
            Body::Loop(Vec::new(), script)
        } else if self.eat_keyword("for") || self.eat_keyword("select") {
            self.for_loop()?
        } else if self.eat_keyword("case") {
            self.case_items()?
        } else if self.eat_keyword("[[") {
            Body::Branches(self.condition()?, Vec::new())
        } else if self.eat_keyword("function") {
            self.required_word()?;
            self.function()?
        } else if self.is_at_end_of_list() || self.is_at_keyword("coproc") {
            return Err(Fault::Syntax);
        } else {
            return Ok(None);
        };
        Ok(Some(body))
    }

    fn if_clauses(&mut self) -> Parsed<Body> {
        let mut branches = Vec::new();
        loop {
            let mut branch = self.script_until("then")?;
            branch.extend(self.script()?);
            branches.push(branch);
            if !self.eat_keyword("elif") {
                break;
            }
        }
        self.eat_keyword("else");
        branches.push(self.script_until("fi")?);
        Ok(Body::Branches(Vec::new(), branches))
    }

    fn for_loop(&mut self) -> Parsed<Body> {
        self.skip_blanks();
        if self.eat("((") {
            return Ok(Body::Loop(vec![self.arithmetic()?], self.loop_body()?));
        }
        let name = self.take_while(is_name_letter).to_owned();
        self.skip_lines()?;
        let mut values = Vec::new();
        if self.eat_keyword("in") {
            while let Some(value) = self.next_word()? {
                values.push(value);
            }
        }
        let body = self.loop_body()?;
        Ok(Body::For { name, values, body })
    }

    fn loop_body(&mut self) -> Parsed<Script> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if !self.eat_keyword("do") {
            return Err(Fault::Syntax);
        }
        self.script_until("done")
    }

    fn case_items(&mut self) -> Parsed<Body> {
        let (mut words, mut branches) = (vec![self.required_word()?], Vec::new());
        self.skip_lines()?;
        self.expect("in")?;
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(Body::Branches(words, branches));
            }
            self.eat("(");
            loop {
                words.push(self.required_word()?);
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")")?;
            branches.push(self.script()?);
            let is_ended = self.eat(";;&") || self.eat(";;") || self.eat(";&");
            if !is_ended && !self.is_at_keyword("esac") {
                return Err(Fault::Syntax);
            }
        }
    }

    /// The words of `[[ … ]]`, in which `<`, `|` and `(` are no operators of the shell.
    fn condition(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            self.take_while(|letter| matches!(letter, ' ' | '\t' | '\n'));
            // Whether `#` starts a comment here depends on the operator before it.
            if self.is_at("#") {
                return Err(Fault::Syntax);
            }
            if self.eat_keyword("]]") {
                return Ok(words);
            }
            match self.next_word()? {
                Some(word) => words.push(word),
                None if self.letter()? == ';' => return Err(Fault::Syntax),
                None => {}
            }
        }
    }

    /// What follows a function's name.
    fn function(&mut self) -> Parsed<Body> {
        self.skip_blanks();
        if self.eat("(") {
            self.skip_blanks();
            self.expect(")")?;
        }
        self.skip_lines()?;
        Ok(Body::Function(Box::new(self.nested(Self::stage)?)))
    }

    fn simple(&mut self) -> Parsed<Stage> {
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        let (start, mut text) = (self.rest, "");
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if let Some(mut word) = self.next_word()? {
                match words.is_empty().then(|| assigned_name(&mut word)).flatten() {
                    Some(name) => assignments.push(Assignment { name, value: word }),
                    None => words.push(word),
                }
            } else {
                break;
            }
            text = self.since(start);
            self.skip_blanks();
        }
        let names_function = matches!(&words[..], [name] if bare(name) == Some(text));
        let body = if names_function && self.is_at("(") {
            self.function()?
        } else if text.is_empty() {
            return Err(Fault::Syntax);
        } else {
            Body::Simple { assignments, words }
        };
        Ok(Stage {
            body,
            redirects,
            text: text.to_owned(),
        })
    }
}

/// Takes `name=` off the start of a word. The result of `name+=` or `name[1]=` is not worked out.
fn assigned_name(word: &mut Word) -> Option<String> {
    let Some(Part::Bare(text)) = word.first_mut() else {
        return None;
    };
    let (target, value) = text.split_once('=')?;
    let name = target.strip_suffix('+').unwrap_or(target);
    let name = match name.split_once('[') {
        Some((array, index)) if index.ends_with(']') => array,
        _ => name,
    };
    if !is_name(name) {
        return None;
    }
    let (name, is_whole) = (name.to_owned(), name == target);
    *text = value.to_owned();
    if !is_whole {
        *word = vec![Part::Opaque(std::mem::take(word))];
    }
    Some(name)
}
