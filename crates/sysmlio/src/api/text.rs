//! The textual notation, for a whole [`Model`] and for one [`Element`].

use crate::format::text::writer::{self, Scope};
use crate::{Element, Error, ErrorKind, Finding, Model, WriteOptions};

impl Model {
    /// What writing with these options leaves out or changes, sorted by kind. Text holds no ids and no
    /// unknown keys, for one. And no format holds the `//` notes of a text that was read.
    ///
    /// ```
    /// # use sysmlio::{FindingKind, Format, Model, WriteOptions};
    /// let model = Model::from_slice(br#"[{"@type": "Package", "@id": "p", "colour": "red"}]"#)?;
    /// let losses = model.losses(&WriteOptions::new(Format::SysML))?;
    /// assert_eq!(losses[0].kind(), FindingKind::LostId);
    /// assert_eq!(losses[1].property(), Some("colour"));
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn losses(&self, options: &WriteOptions) -> Result<Vec<Finding>, Error> {
        let Some(dialect) = options.format.dialect() else {
            return Ok(writer::lost_notes(self.context()));
        };
        writer::check_availability()?;
        Ok(writer::write(self.context(), Scope::Model, Some(dialect), true)?.losses)
    }

    /// Fails if the model was read from a text at `path`. It is for the front ends that save by themselves.
    #[cfg(feature = "fs")]
    #[doc(hidden)]
    pub fn refuse_own_text(&self, path: &std::path::Path) -> Result<(), Error> {
        crate::io::write::text_files::refuse_own_text(self.context().dataset(), path)
    }

    /// Saves each root as a text file in `folder`, which is made if need be, and returns the
    /// [`losses`](Self::losses). A file is named after its first package. Unless `format` is
    /// [`SysML`](crate::Format::SysML) or [`KerML`](crate::Format::KerML), each has the notation that it needs.
    #[cfg(feature = "fs")]
    pub fn save_folder(
        &self,
        folder: impl AsRef<std::path::Path>,
        format: Option<crate::Format>,
    ) -> Result<Vec<Finding>, Error> {
        let dialect = format.and_then(crate::Format::dialect);
        if format.is_some() && dialect.is_none() {
            let message =
                "only text is written as a folder; name a file, or the format `sysml` or `kerml`";
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        writer::check_availability()?;
        let written = writer::write(self.context(), Scope::EachRoot, dialect, true)?;
        crate::io::write::text_files::save_in_folder(
            self.context().dataset(),
            &written.files,
            folder.as_ref(),
        )?;
        Ok(written.losses)
    }
}

impl Element<'_> {
    /// Its declaration with all that is inside it, in SysML or else KerML. The names in it are those that
    /// resolve where it stands. An element that text does not declare by itself, such as a membership or one
    /// of the standard library, is an error.
    ///
    /// ```
    /// let model = sysmlio::Model::from_slice(b"package P { part def Rotor; part rotors: P::Rotor[4]; }")?;
    /// assert_eq!(model.lookup("rotors")?.to_text()?, "part rotors : Rotor [4];\n");
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn to_text(self) -> Result<String, Error> {
        writer::check_availability()?;
        let written = self
            .stored()
            .map(|node| writer::write(node.context(), Scope::Element(node), None, false));
        let file = written
            .transpose()?
            .and_then(|mut written| written.files.pop());
        file.map(|file| file.text).ok_or_else(|| {
            let message = format!(
                "this {} has no text of its own in the model",
                self.class_name()
            );
            Error::new(ErrorKind::UnknownName, message)
        })
    }
}
