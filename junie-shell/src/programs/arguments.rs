//! A command's arguments, sorted into options and operands.

use crate::arg::Arg;

/// How a program reads its arguments. Lists of options are separated by spaces.
#[derive(Clone, Copy)]
pub(crate) struct Grammar {
    /// Lists of the options that take a value.
    pub(crate) valued: [&'static str; 4],
    /// Whether `-ab` is one option rather than `-a -b`.
    pub(crate) has_long_options: bool,
    /// Whether all that follows the first operand is for another command.
    pub(crate) stops_at_operand: bool,
}

#[derive(Debug)]
pub(crate) struct Flag {
    pub(crate) name: String,
    pub(crate) value: Option<Arg>,
    /// The index of the argument that follows the option and its value.
    pub(crate) end: usize,
}

#[derive(Debug)]
pub(crate) struct Arguments<'a> {
    pub(crate) all: &'a [Arg],
    pub(crate) flags: Vec<Flag>,
    /// The index of each operand.
    pub(crate) positions: Vec<usize>,
    /// How many operands stand before `--`, if there is one.
    pub(crate) separator: Option<usize>,
}

/// The names in a list of options, which spaces or `|` separate.
fn each(names: &str) -> impl Iterator<Item = &str> {
    names.split([' ', '|']).filter(|name| !name.is_empty())
}

impl Flag {
    pub(crate) fn is(&self, names: &str) -> bool {
        each(names).any(|name| name == self.name)
    }

    /// Many programs also take the start of a long option for the whole.
    pub(crate) fn may_be(&self, names: &str) -> bool {
        let is_long = self.name.starts_with("--");
        each(names).any(|name| name == self.name || (is_long && name.starts_with(&self.name)))
    }
}

impl Grammar {
    fn takes_value(&self, option: &str) -> bool {
        self.valued
            .iter()
            .flat_map(|list| each(list))
            .any(|name| name == option)
    }
}

impl<'a> Arguments<'a> {
    pub(crate) fn parse(all: &'a [Arg], grammar: Grammar) -> Self {
        let mut parsed = Self {
            all,
            flags: Vec::new(),
            positions: Vec::new(),
            separator: None,
        };
        let mut index = 0;
        while let Some(arg) = all.get(index) {
            let is_past_options = parsed.separator.is_some()
                || (grammar.stops_at_operand && !parsed.positions.is_empty());
            if is_past_options || !arg.text.starts_with('-') || arg.text == "-" {
                parsed.positions.push(index);
            } else if arg.text == "--" {
                parsed.separator = Some(parsed.positions.len());
            } else {
                parsed.push_flags(arg, index + 1, grammar);
                index = parsed.flags.last().map_or(index, |flag| flag.end - 1);
            }
            index += 1;
        }
        parsed
    }

    fn push_flags(&mut self, arg: &Arg, end: usize, grammar: Grammar) {
        let (name, attached) = match arg.text.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (arg.text.as_str(), None),
        };
        let mut push = |name: String, attached: Option<&str>| {
            let next = self
                .all
                .get(end)
                .filter(|_| attached.is_none() && grammar.takes_value(&name));
            let value = attached
                .map(|text| arg.with_text(text))
                .or_else(|| next.cloned());
            self.flags.push(Flag {
                name,
                value,
                end: end + usize::from(next.is_some()),
            });
        };
        if name.starts_with("--")
            || grammar.has_long_options
            || (name.len() > 2 && grammar.takes_value(name))
        {
            return push(name.to_owned(), attached);
        }
        for (at, letter) in arg.text.char_indices().skip(1) {
            let (name, rest) = (format!("-{letter}"), &arg.text[at + letter.len_utf8()..]);
            // As in `sed -i.bak`, a dot starts a value.
            if grammar.takes_value(&name) || rest.starts_with(['.', '=']) {
                // `-F=a` may mean `a`, but in `-F=` the sign is the value.
                let after_sign = rest.strip_prefix('=').filter(|value| !value.is_empty());
                let rest = after_sign.unwrap_or(rest);
                return push(name, Some(rest).filter(|rest| !rest.is_empty()));
            }
            push(name, None);
        }
    }

    pub(crate) fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| flag.is(names))
    }

    pub(crate) fn may_have(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| flag.may_be(names))
    }

    pub(crate) fn values(&self, names: &str) -> impl Iterator<Item = &Arg> {
        self.flags
            .iter()
            .filter(|flag| flag.may_be(names))
            .filter_map(|flag| flag.value.as_ref())
    }

    pub(crate) fn operands(&self) -> impl DoubleEndedIterator<Item = &'a Arg> + ExactSizeIterator {
        self.positions.iter().map(|index| &self.all[*index])
    }

    pub(crate) fn operand(&self, number: usize) -> Option<&'a Arg> {
        self.all.get(*self.positions.get(number)?)
    }

    /// An operand and all that follows it.
    pub(crate) fn starting_at_operand(&self, number: usize) -> &'a [Arg] {
        self.positions
            .get(number)
            .map_or(&[], |index| &self.all[*index..])
    }

    /// The options before the first operand.
    pub(crate) fn leading_flags(&self) -> impl Iterator<Item = &Flag> {
        let first = self.positions.first().copied().unwrap_or(usize::MAX);
        self.flags.iter().take_while(move |flag| flag.end <= first)
    }

    /// Whether an operand may be the value of an option that is not among the `known` ones.
    pub(crate) fn may_be_a_value(&self, number: usize, known: &str) -> bool {
        let index = self.positions.get(number).copied();
        let before = self.flags.partition_point(|flag| Some(flag.end) <= index);
        let flag = before.checked_sub(1).and_then(|last| self.flags.get(last));
        flag.is_some_and(|flag| Some(flag.end) == index && flag.value.is_none() && !flag.is(known))
    }
}
