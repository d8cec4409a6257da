//! The textual notation for one [`Element`].

use crate::format::text::writer::{self, Scope};
use crate::io::formats::check_writer;
use crate::{Element, Error, ErrorKind, Format};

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
        check_writer(Format::SysML)?;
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
