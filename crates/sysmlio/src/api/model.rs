//! Loading, writing, searching and checking a [`Model`].

use std::io::{Read, Write};

use crate::operations::check;
use crate::operations::query::{counts, lookup, outline, search};
use crate::semantics::tree;
use crate::{
    Diff, Element, Encoder, Error, ErrorKind, Format, Loader, Model, PropertySet, Report,
    WriteOptions,
};

impl Model {
    /// Loads one input from memory.
    pub fn from_slice(bytes: &[u8]) -> Result<Self, Error> {
        let mut loader = Loader::new();
        loader.read_slice(bytes)?;
        loader.finish()
    }

    /// Loads one input from a reader.
    pub fn from_reader(reader: impl Read) -> Result<Self, Error> {
        let mut loader = Loader::new();
        loader.read(reader)?;
        loader.finish()
    }

    /// Loads one file, or the model files in a folder. See [`Loader::read_path`].
    #[cfg(feature = "fs")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let mut loader = Loader::new();
        loader.read_path(path)?;
        loader.finish()
    }

    /// Writes the model to `writer`, which needs no buffering.
    ///
    /// ```
    /// # use sysmlio::{Format, Model, WriteOptions};
    /// let model = Model::from_slice(br#"[{"@type": "Package", "@id": "p", "x": 1}]"#)?;
    /// let mut packed = Vec::new();
    /// model.write(&mut packed, &WriteOptions::new(Format::MessagePack))?;
    /// assert_eq!(Model::from_slice(&packed)?.get("p").unwrap().to_json(), r#"{"@type":"Package","@id":"p","x":1}"#);
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn write(&self, writer: impl Write, options: &WriteOptions) -> Result<(), Error> {
        Encoder::new(self, options).write_all(self, writer, options)
    }

    /// Replaces the file at `path` in one step, or leaves it as it was. See
    /// [`WriteOptions::for_path`]. It refuses to replace a text that the model was read from, and likewise XMI if there are
    /// [`losses`](Self::losses).
    #[cfg(feature = "fs")]
    pub fn save(
        &self,
        path: impl AsRef<std::path::Path>,
        options: &WriteOptions,
    ) -> Result<(), Error> {
        self.refuse_own_input(path.as_ref(), options)?;
        crate::save_atomically(path.as_ref(), |file| self.write(file, options))
    }

    /// The elements whose [index](Element::index) lies in `indexes`, as the flat buffer from which
    /// the .NET packages fill objects. Its layout is theirs alone, and may change.
    #[doc(hidden)]
    pub fn object_batch(&self, indexes: std::ops::Range<usize>, with_derived: bool) -> Vec<u8> {
        crate::format::object_batch::write(self.context(), indexes, with_derived)
    }

    /// Finds what contradicts the metamodel or the model itself, beside the
    /// [`warnings`](Self::warnings) of reading.
    pub fn check(&self) -> Report {
        check::structure::run(self.context(), false)
    }

    /// How many elements have each metaclass, commonest first.
    pub fn counts(&self) -> Vec<(&str, usize)> {
        counts::by_class(self.context())
    }

    /// The elements whose owner is not in the model, and one of each ownership cycle.
    pub fn roots(&self) -> impl Iterator<Item = Element<'_>> {
        tree::roots(self.context()).map(|root| self.element(root))
    }

    /// The top of the model as an engineer thinks of it: the roots, with an unnamed root
    /// namespace's members in its place. What is of the standard library comes last.
    pub fn outline(&self) -> Vec<Element<'_>> {
        outline::top_level(self.context())
            .into_iter()
            .map(|node| self.element(node))
            .collect()
    }

    /// How many missing elements own or are owned by its own. If there are any, it is a piece of a larger model.
    #[doc(hidden)]
    pub fn missing_relatives(&self) -> usize {
        outline::missing_relatives(self.context())
    }

    /// The element with this qualified name, such as `Drone::'flight controller'`. Short names work
    /// too, and quotes may be left out.
    ///
    /// A name may lead through inherited and imported members and through aliases, and into the standard
    /// library, as `ISQ::mass` does. It may also begin below the top, if it fits only one element.
    pub fn find(&self, qualified_name: &str) -> Option<Element<'_>> {
        lookup::find(self.context(), qualified_name).map(|number| self.numbered(number))
    }

    /// The element that a person means: by its id, its qualified name, or a name that no other has.
    /// The error lists the candidates, or suggests a spelling.
    pub fn lookup(&self, id_or_name: &str) -> Result<Element<'_>, Error> {
        lookup::lookup(self, id_or_name).map(|number| self.numbered(number))
    }

    /// The elements that have `text` in their name or short name, as their metaclass, or at the
    /// start of their id, without regard to case.
    ///
    /// A name may be quoted, or be that of an alias. A path such as `Vehicle::mass` may begin anywhere, lead through
    /// imports and inheritance, and end in part of a name. If nothing else fits, the result is what the model imports
    /// under the whole text, such as the library's `kg`.
    pub fn search(&self, text: &str) -> impl Iterator<Item = Element<'_>> + use<'_> {
        let found = search::search(self.context(), text);
        found.into_iter().map(|number| self.numbered(number))
    }
}

impl Diff<'_> {
    /// Writes the commit that turns the old model into the new one, whatever format `options`
    /// names. A commit goes by ids, so this fails for [`Matching::Name`](crate::Matching) and where
    /// an element without an id was removed or changed. It also fails for [`PropertySet::Full`], since a
    /// change can alter the derived values of any element.
    pub fn write_commit(&self, writer: impl Write, options: &WriteOptions) -> Result<(), Error> {
        if options.properties == PropertySet::Full {
            let message = "the commit of a difference cannot have the `full` properties; write the whole model instead";
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        let commit = self.as_commit()?;
        let options = WriteOptions {
            format: Format::Commit,
            ..options.clone()
        };
        let encoder = Encoder::for_rows(
            commit.model(),
            commit.rows.clone(),
            commit.deleted_ids.clone(),
            &options,
        );
        encoder.write_all(commit.model(), writer, &options)
    }
}
