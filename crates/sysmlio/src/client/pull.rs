//! From a project's name to one commit, and to all of its elements.

use std::collections::HashSet;

use super::{Client, server_error};
use crate::base::metamodel::nearest;
use crate::{Error, ErrorKind, Id, Model, Property, Record, RecordKind};

const CANDIDATES_SHOWN: usize = 10;

/// Which commit of a project to pull.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Version<'a> {
    /// The head of the default branch.
    #[default]
    Latest,
    /// The head of the branch with this name or id.
    Branch(&'a str),
    /// The commit that the tag with this name or id marks.
    Tag(&'a str),
    /// The commit with this id.
    Commit(&'a str),
}

/// The result of [`Client::pull`].
#[derive(Clone, Debug)]
pub struct Pulled {
    model: Model,
    project: Record,
    commit: String,
    missing: usize,
}

impl Pulled {
    /// The elements of the commit.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The elements of the commit.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// The project that they came from.
    pub fn project(&self) -> &Record {
        &self.project
    }

    /// The id of the commit.
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// What to tell the user if the model owns elements that never arrived. A server can end its pages early, and
    /// this is the only sign of it.
    pub fn warning(&self) -> Option<String> {
        let what = match self.missing {
            0 => return None,
            1 => "1 owned element is".to_owned(),
            count => format!("{count} owned elements are"),
        };
        Some(format!(
            "{what} missing, so the server's paging may have stopped early; try a larger page size"
        ))
    }
}

impl Client {
    /// Fetches all elements of one commit of the project with this name or id. The commit is fixed before the first
    /// page, so one that is made meanwhile cannot mix in.
    pub fn pull(&self, project: &str, version: Version<'_>) -> Result<Pulled, Error> {
        let project = self.project(project)?;
        let commit = self.commit_id(&project, version)?;
        let model = self.elements(&[
            "projects",
            &project.id().unwrap_or_default(),
            "commits",
            &commit,
            "elements",
        ])?;
        Ok(Pulled {
            missing: missing_owned(&model),
            model,
            project,
            commit,
        })
    }

    /// The project with this id, or the only one with this name. The error lists the candidates.
    pub fn project(&self, name_or_id: &str) -> Result<Record, Error> {
        // Asking by id spares the list, which can be long or forbidden.
        if Id::from(name_or_id).uuid().is_some()
            && let Ok(project) = self.record(&["projects", name_or_id], RecordKind::Project)?
        {
            return Ok(project);
        }
        self.choose(self.projects()?, "project", name_or_id)
    }

    fn commit_id(&self, project: &Record, version: Version<'_>) -> Result<String, Error> {
        let id = project.id().unwrap_or_default();
        let failure = |message: String| self.transport.located(server_error(message), &self.base);
        let pointer = match (version, project.default_branch()) {
            (Version::Commit(commit), _) => {
                let found =
                    self.record(&["projects", &id, "commits", commit], RecordKind::Commit)??;
                return Ok(found.id().unwrap_or_default());
            }
            (Version::Tag(tag), _) => self.choose(self.tags(&id)?, "tag", tag)?,
            (Version::Branch(branch), _) => self.choose(self.branches(&id)?, "branch", branch)?,
            (Version::Latest, Some(branch)) => {
                self.record(&["projects", &id, "branches", &branch], RecordKind::Branch)??
            }
            (Version::Latest, None) => match &existing(self.branches(&id)?)[..] {
                [only] => only.clone(),
                all => {
                    return Err(failure(format!(
                        "the project has no default branch; {}",
                        on_offer(all)
                    )));
                }
            },
        };
        pointer.commit().ok_or_else(|| {
            failure(format!(
                "the {} {} has no commit yet",
                pointer.kind().name().to_lowercase(),
                title(&pointer)
            ))
        })
    }

    fn choose(&self, records: Vec<Record>, what: &str, wanted: &str) -> Result<Record, Error> {
        let records = existing(records);
        if let Some(record) = records
            .iter()
            .find(|own| own.id().is_some_and(|id| Id::from(&id) == Id::from(wanted)))
        {
            return Ok(record.clone());
        }
        let named: Vec<_> = records
            .iter()
            .filter(|own| own.name().as_deref() == Some(wanted))
            .cloned()
            .collect();
        let message = match &named[..] {
            [only] => return Ok(only.clone()),
            [] => {
                let names: Vec<_> = records.iter().filter_map(Record::name).collect();
                let hint = nearest(wanted, names.iter().map(String::as_str)).map_or_else(
                    || on_offer(&records),
                    |best| format!("did you mean `{best}`?"),
                );
                format!("no {what} has the name or id `{wanted}`; {hint}")
            }
            several => format!(
                "more than one {what} is named `{wanted}`, so give an id; {}",
                on_offer(several)
            ),
        };
        Err(self
            .transport
            .located(Error::new(ErrorKind::UnknownName, message), &self.base))
    }
}

fn existing(mut records: Vec<Record>) -> Vec<Record> {
    records.retain(|record| record.deleted().is_none());
    records
}

fn on_offer(records: &[Record]) -> String {
    let shown = records
        .iter()
        .take(CANDIDATES_SHOWN)
        .map(title)
        .collect::<Vec<_>>()
        .join(", ");
    match records.len() {
        0 => "there is none to choose from".into(),
        1..=CANDIDATES_SHOWN => format!("choose from {shown}"),
        count => format!("choose from {shown} and {} more", count - CANDIDATES_SHOWN),
    }
}

fn title(record: &Record) -> String {
    let created = record
        .created()
        .map(|time| format!(", created {time}"))
        .unwrap_or_default();
    format!(
        "`{}` ({}{created})",
        record.name().unwrap_or_default(),
        record.id().unwrap_or_default()
    )
}

/// How many distinct ids are listed as owned and belong to no element.
fn missing_owned(model: &Model) -> usize {
    let lists = [
        Property::OwnedRelationship,
        Property::OwnedRelatedElement,
        Property::OwnedElement,
    ];
    let owned = model.elements().flat_map(|owner| {
        lists
            .into_iter()
            .flat_map(move |list| owner.supplied_links(list))
    });
    let missing = owned
        .map(|&word| crate::store::Link(word))
        .filter(|&link| model.resolve(link).is_none());
    missing
        .filter_map(|link| crate::Reference::<()>::new(model, link).id())
        .collect::<HashSet<_>>()
        .len()
}
