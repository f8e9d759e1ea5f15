//! Reads a file: its module, and the heads of its classes.

use rustc_hash::FxHashSet;

use super::aliases::{Aliases, is_alias};
use super::body::{Body, FieldPath};
use super::locations::Locations;
use super::scanner::{LineCounter, Mistake, Scanned, Scanner, mistake};
use crate::om::Model;
use crate::om::model::{Class, Draft, FieldDeclaration, NameId, Parameter, PlaceId, Position, ValueId};
use crate::{Error, Location};

pub(super) struct Reader<'t, 'm> {
    pub scanner: Scanner<'t>,
    pub model: &'m mut Draft,
    pub locations: Locations<'t>,
    pub aliases: Aliases<'t>,
    /// The reads of several fields at once, which are split when all classes are known.
    pub field_paths: Vec<FieldPath>,
    /// The first operand whose written type is wrong. It is reported only if the verifier finds nothing, since the
    /// verifier's message for the same mistake is better: it can name the parameter or field.
    pub misdeclared: Option<Box<Mistake>>,
    file: NameId,
    lines: LineCounter,
}

impl Model {
    /// Reads and verifies CIRCT's text form. `file` is what locations call the text.
    ///
    /// # Errors
    /// The first fault, with its place.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        if u32::try_from(text.len()).is_err() {
            return Err(Error::new("a file of more than 4 GiB is not supported", Some(Location::new(file, 1, 1))));
        }
        let located = |mistake: Box<Mistake>| {
            let (line, column) = LineCounter::default().locate(text, mistake.at);
            Error::new(mistake.message, Some(Location::new(file, line, column)))
        };
        let mut model = Draft::default();
        let mut reader = Reader::new(&mut model, file, text);
        reader.file().map_err(located)?;
        let Reader { locations, field_paths, misdeclared, .. } = reader;
        locations.resolve(&mut model).map_err(located)?;
        field_paths.into_iter().try_for_each(|path| path.split(&mut model))?;
        let model = model.finish()?;
        misdeclared.map_or(Ok(model), |mistake| Err(located(mistake)))
    }
}

/// Reads a text that is one constant and nothing more, and adds the constant to a model.
pub fn read_constant(model: &mut Draft, text: &str, place: PlaceId) -> Result<ValueId, String> {
    let mut reader = Reader::new(model, "", text);
    let value = reader.constant(place).map_err(|mistake| mistake.message)?;
    reader.scanner.peek().map_or(Ok(value), |_| reader.scanner.expected("nothing more")).map_err(|it| it.message)
}

impl<'t, 'm> Reader<'t, 'm> {
    fn new(model: &'m mut Draft, file: &str, text: &'t str) -> Self {
        Self {
            scanner: Scanner::new(text),
            file: model.name(file),
            model,
            locations: Locations::default(),
            aliases: Aliases::default(),
            field_paths: Vec::new(),
            misdeclared: None,
            lines: LineCounter::default(),
        }
    }

    /// The place of the next token.
    pub fn place(&mut self) -> PlaceId {
        let (line, column) = self.lines.locate(self.scanner.text(), self.scanner.offset());
        self.model.place(Position { file: self.file, line, column })
    }

    pub fn symbol(&mut self) -> Scanned<NameId> {
        self.scanner.symbol().map(|name| self.model.name(&name))
    }

    /// Reads items with commas between them, in a pair of brackets such as `"()"`.
    pub fn bracketed(&mut self, pair: &str, mut item: impl FnMut(&mut Self) -> Scanned<()>) -> Scanned<()> {
        let (open, close) = pair.split_at(1);
        self.scanner.expect(open)?;
        if self.scanner.eat(close) {
            return Ok(());
        }
        item(self)?;
        while self.scanner.eat(",") {
            item(self)?;
        }
        self.scanner.expect(close)
    }

    fn file(&mut self) -> Scanned<()> {
        while self.scanner.peek().is_some() {
            match self.scanner.peek_word() {
                "module" | "builtin.module" => self.module()?,
                word if is_alias(word) => self.alias()?,
                _ => self.class()?,
            }
        }
        Ok(())
    }

    fn module(&mut self) -> Scanned<()> {
        let place = self.place();
        self.scanner.word("`module`")?;
        if self.scanner.peek() == Some(b'@') {
            self.symbol()?;
        }
        self.opening_brace()?;
        while !self.scanner.eat("}") {
            self.class()?;
        }
        self.trailing_location(place)
    }

    fn opening_brace(&mut self) -> Scanned<()> {
        if self.scanner.eat_word("attributes") {
            self.scanner.skip_attributes()?;
        }
        self.scanner.expect("{")
    }

    /// Fails because the next token does not start a supported op, with a hint if it starts one that is known but
    /// refused.
    pub fn not_an_op<T>(&mut self, wanted: &str) -> Scanned<T> {
        let at = self.scanner.offset();
        let word = self.scanner.peek_word();
        if self.scanner.peek() == Some(b'"') {
            let name = self.scanner.string()?;
            return mistake(at, format!("the generic form of an op, as of \"{name}\", is not supported"));
        }
        match word.split_once('.') {
            _ if matches!(word, "module" | "builtin.module") => {
                mistake(at, "a module inside another is not supported: link the modules first")
            }
            Some(("om", "basepath_create" | "path_create" | "path_empty")) => mistake(
                at,
                format!("`{word}` is not supported, since it needs a hardware design: freeze the paths first"),
            ),
            Some((dialect, _)) if dialect != "om" => {
                mistake(at, format!("`{word}` is not supported: only the `om` dialect is"))
            }
            _ => self.scanner.expected(wanted),
        }
    }

    fn class(&mut self) -> Scanned<()> {
        let place = self.place();
        let is_external = self.scanner.eat_word("om.class.extern");
        if !is_external && !self.scanner.eat_word("om.class") {
            return self.not_an_op("`om.class`");
        }
        _ = ["private", "public", "nested"].iter().any(|visibility| self.scanner.eat_word(visibility));
        let at = self.scanner.offset();
        let name = self.symbol()?;
        if self.model.classes.contains_key(&name) {
            return mistake(at, format!("duplicate class `{}`", &self.model[name]));
        }
        let mut class = Class::new(name, place);
        let names = self.parameters(&mut class)?;
        if self.scanner.eat("->") {
            self.bracketed("()", |this| this.field(&mut class))?;
        }
        self.opening_brace()?;
        let class = if is_external { class } else { Body::new(class, names).read(self)? };
        self.model.classes.insert(name, class);
        self.scanner.expect("}")?;
        self.trailing_location(place)
    }

    fn parameters(&mut self, class: &mut Class) -> Scanned<Vec<&'t str>> {
        let mut names = Vec::new();
        let mut seen = FxHashSet::default();
        self.bracketed("()", |this| {
            let at = this.scanner.offset();
            let place = this.place();
            let name = this.scanner.value()?;
            if !seen.insert(name) {
                return mistake(at, format!("duplicate parameter `%{name}`"));
            }
            names.push(name);
            this.scanner.expect(":")?;
            class.parameters.push(Parameter { name: this.model.name(name), ty: this.ty()? });
            this.scanner.skip_attributes()?;
            this.trailing_location(place)
        })?;
        Ok(names)
    }

    fn field(&mut self, class: &mut Class) -> Scanned<()> {
        let at = self.scanner.offset();
        let name = self.scanner.name()?;
        self.scanner.expect(":")?;
        let field = FieldDeclaration { ty: self.ty()?, place: class.place };
        match class.fields.insert(self.model.name(&name), field) {
            Some(_) => mistake(at, format!("duplicate field `{name}`")),
            None => Ok(()),
        }
    }
}
