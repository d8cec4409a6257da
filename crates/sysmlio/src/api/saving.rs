//! The formats that cannot hold everything, and those that are saved as a folder.

use crate::base::finding::Findings;
#[cfg(feature = "text")]
use crate::format::text::writer::{self, Scope};
use crate::io::formats::check_writer;
use crate::store::Dataset;
use crate::{Error, Finding, FindingKind, Format, Model, WriteOptions};

impl Model {
    /// What writing with these options leaves out or changes, sorted by kind. Text holds no ids, for one, and neither
    /// it nor XMI holds unknown keys. Only an archive holds a project's manifest, and no format holds the `//` notes
    /// and XML comments that were read.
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
        let format = options.format;
        check_writer(format)?;
        #[allow(unused_mut)]
        let mut losses = Findings::default();
        #[cfg(feature = "text")]
        if options.is_text() || format == Format::Kpar {
            let scope = if options.is_text() {
                Scope::Model
            } else {
                Scope::EachRoot
            };
            losses = writer::write(self.context(), scope, format.dialect(), true)?.losses;
        }
        #[cfg(feature = "xmi")]
        if format == Format::Xmi {
            crate::format::xmi::writer::losses(self.context(), &mut losses);
        }
        Ok(with_losses_of_inputs(
            losses,
            self.context().dataset(),
            format,
        ))
    }

    /// Fails if saving at `path` would destroy something in a file that the model was read from. It is for the front
    /// ends that save by themselves.
    #[cfg(feature = "fs")]
    #[doc(hidden)]
    #[cfg_attr(not(all(feature = "text", feature = "xmi")), allow(unused_variables))]
    pub fn refuse_own_input(
        &self,
        path: &std::path::Path,
        options: &WriteOptions,
    ) -> Result<(), Error> {
        #[cfg(feature = "text")]
        crate::io::write::folder::refuse_own_text(self.context().dataset(), path)?;
        #[cfg(feature = "xmi")]
        if crate::io::write::folder::is_own_xmi(self.context().dataset(), path)
            && !self.losses(options)?.is_empty()
        {
            return Err(crate::io::write::folder::own_xmi_error(path));
        }
        Ok(())
    }

    /// Saves each root as a file in `folder`, which is made if need be, and returns the [`losses`](Self::losses). A
    /// file is named after its first package. `format` may be [`SysML`](Format::SysML), [`KerML`](Format::KerML) or
    /// [`Xmi`](Format::Xmi). Without one, each file is text in the notation that it needs.
    #[cfg(all(feature = "fs", any(feature = "text", feature = "xmi")))]
    pub fn save_folder(
        &self,
        folder: impl AsRef<std::path::Path>,
        format: Option<Format>,
    ) -> Result<Vec<Finding>, Error> {
        use crate::io::write::folder;

        check_writer(format.unwrap_or(Format::SysML))?;
        let context = self.context();
        match format {
            #[cfg(feature = "text")]
            None | Some(Format::SysML | Format::KerML) => {
                let dialect = format.and_then(Format::dialect);
                let written = writer::write(context, Scope::EachRoot, dialect, true)?;
                folder::save_texts(context.dataset(), &written.files, folder.as_ref())?;
                Ok(with_losses_of_inputs(
                    written.losses,
                    context.dataset(),
                    Format::SysML,
                ))
            }
            #[cfg(feature = "xmi")]
            Some(Format::Xmi) => {
                let losses = self.losses(&WriteOptions::new(Format::Xmi))?;
                folder::save_xmi(context, folder.as_ref(), !losses.is_empty())?;
                Ok(losses)
            }
            _ => {
                let message = "only text and XMI are written as a folder; name a file, or the format `sysml`, `kerml` or `xmi`";
                Err(Error::new(crate::ErrorKind::UnknownName, message))
            }
        }
    }
}

/// Adds what the inputs had beside their elements.
fn with_losses_of_inputs(mut losses: Findings, dataset: &Dataset, format: Format) -> Vec<Finding> {
    let mut note = |kind, count| {
        if count > 0 {
            losses.note_many(kind, None, None, None, count);
        }
    };
    note(FindingKind::LostNotes, dataset.notes_in_inputs);
    let keeps_project = format == Format::Kpar && dataset.projects.len() == 1;
    if !keeps_project {
        note(FindingKind::LostProject, dataset.projects.len() as u64);
    }
    if format == Format::Kpar {
        note(FindingKind::LostFile, dataset.other_files);
    }
    losses.into_sorted()
}
