//! Finds a project and one of its commits by name or id, and fetches all elements of that commit.
//!
//! Invariants:
//!
//! - A branch or a tag is resolved to a commit id before the first page is requested, so all pages
//!   belong to one commit.
//! - A deleted record is never chosen from a list, and an ambiguous name is an error.

use std::collections::HashSet;

use super::paging::Elements;
use super::transport::Answer;
use super::{Client, history, server_error};
use crate::semantics::OwnedAs;
use crate::store::Stored;
use crate::suggest;
use crate::{Error, ErrorKind, Id, Model, Record, RecordKind};

/// How many projects, branches, tags or commits an error message lists at most.
const CANDIDATES_SHOWN: usize = 10;

/// Which commit of a project to pull.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Version<'a> {
    /// The head of the default branch, or the newest commit of a project that has no branches.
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
    /// How many owned elements never arrived.
    missing: usize,
    /// Whether paging could be the reason for that.
    was_paged: bool,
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

    /// What to tell the user if the model owns elements that never arrived. A server can end its
    /// pages early, and this is the only sign of it. If the whole commit came in one reply, the
    /// text does not blame paging.
    pub fn warning(&self) -> Option<String> {
        let subject = match self.missing {
            0 => return None,
            1 => "1 owned element is".to_owned(),
            count => format!("{count} owned elements are"),
        };
        Some(if self.was_paged {
            format!(
                "{subject} missing, so the server's paging may have stopped early; try a larger page size"
            )
        } else {
            format!("{subject} missing from the commit as the server has it")
        })
    }
}

impl Client {
    /// Fetches all elements of one commit of the project with this name or id. The commit is fixed
    /// before the first page, so one that is made meanwhile cannot mix in.
    pub fn pull(&self, project: &str, version: Version<'_>) -> Result<Pulled, Error> {
        let project = self.project(project)?;
        let commit = self.commit_id(&project, version)?;
        let project_id = project.id().unwrap_or_default();
        let route = ["projects", &project_id, "commits", &commit, "elements"];
        let page_size = self.transport.options.page_size;
        let Elements {
            mut model,
            page_count,
        } = self.elements(&route, page_size)?;
        let mut missing = count_missing_owned(&model);
        let mut was_paged = page_count > 1;

        // The reference server can cut its first page short and give no link to the next, which
        // looks just like a reply that is whole. Only asking for more tells the two apart.
        if missing > 0 && !was_paged && model.len() <= page_size as usize {
            let larger = self.elements(&route, page_size.saturating_mul(2));
            self.transport.check_cancelled()?;
            match larger {
                Ok(larger) if larger.model.len() <= model.len() => {}
                Ok(larger) => {
                    model = larger.model;
                    missing = count_missing_owned(&model);
                    was_paged = true;
                }
                // The server may refuse so large a page. What it has sent is still good.
                Err(_) => was_paged = true,
            }
        }
        Ok(Pulled {
            missing,
            was_paged,
            model,
            project,
            commit,
        })
    }

    /// The project with this id, or the only one with this name. The error lists the candidates.
    pub fn project(&self, name_or_id: &str) -> Result<Record, Error> {
        // Asking by id avoids the list of all projects, which can be long or forbidden.
        if Id::from(name_or_id).uuid().is_some() {
            let answer = self.record(&["projects", name_or_id], RecordKind::Project)?;
            if let Answer::Found(project) = answer {
                return Ok(project);
            }
        }
        self.choose(self.projects()?, "project", name_or_id)
    }

    fn commit_id(&self, project: &Record, version: Version<'_>) -> Result<String, Error> {
        let project_id = project.id().unwrap_or_default();
        let branch_or_tag = match version {
            Version::Commit(commit_id) => {
                let route = ["projects", &project_id, "commits", commit_id];
                let commit = self.record(&route, RecordKind::Commit)?.found()?;
                return Ok(commit.id().unwrap_or_default());
            }
            Version::Tag(tag) => self.choose(self.tags_if_any(&project_id)?, "tag", tag)?,
            Version::Branch(branch) => {
                self.choose(self.branches_if_any(&project_id)?, "branch", branch)?
            }
            Version::Latest => match self.default_branch(project)? {
                Some(branch) => branch,
                None => return self.newest_commit_id(&project_id),
            },
        };
        branch_or_tag.commit().ok_or_else(|| {
            let noun = branch_or_tag.kind().name().to_lowercase();
            let message = format!("the {noun} {} has no commit yet", title(&branch_or_tag));
            self.transport.error_at(server_error(message), &self.base)
        })
    }

    /// The branch that the project names as its default, or else its only branch. It is `None` if
    /// there are no branches.
    fn default_branch(&self, project: &Record) -> Result<Option<Record>, Error> {
        let project_id = project.id().unwrap_or_default();
        if let Some(branch_id) = project.default_branch() {
            let route = ["projects", &project_id, "branches", &branch_id];
            return self.record(&route, RecordKind::Branch)?.found().map(Some);
        }
        let mut branches = without_deleted(self.branches_if_any(&project_id)?);
        if branches.len() <= 1 {
            return Ok(branches.pop());
        }
        let message = format!(
            "the project has no default branch; {}",
            list_candidates(&branches)
        );
        Err(self.transport.error_at(server_error(message), &self.base))
    }

    fn branches_if_any(&self, project_id: &str) -> Result<Vec<Record>, Error> {
        let answer = self.list(&["projects", project_id, "branches"], RecordKind::Branch)?;
        Ok(empty_if_not_found(answer))
    }

    fn tags_if_any(&self, project_id: &str) -> Result<Vec<Record>, Error> {
        let answer = self.list(&["projects", project_id, "tags"], RecordKind::Tag)?;
        Ok(empty_if_not_found(answer))
    }

    fn newest_commit_id(&self, project_id: &str) -> Result<String, Error> {
        let commits = self.commits(project_id)?;
        let message = match &history::newest(commits.clone())[..] {
            [newest] => return Ok(newest.id().unwrap_or_default()),
            [] if commits.is_empty() => "the project has no commit yet".into(),
            tied => format!(
                "the project has no branches, and its newest commit is unclear, so name a commit; {}",
                // No commit is the newest if they follow each other in a circle.
                list_candidates(if tied.is_empty() { &commits } else { tied })
            ),
        };
        Err(self.transport.error_at(server_error(message), &self.base))
    }

    /// The record whose id is `wanted`, or else the only one with that name. `noun` is what an
    /// error message calls such a record.
    fn choose(&self, records: Vec<Record>, noun: &str, wanted: &str) -> Result<Record, Error> {
        let records = without_deleted(records);
        let mut with_that_name = Vec::new();
        for record in &records {
            // Comparing them as `Id`s ignores the case of a UUID.
            if let Some(id) = record.id()
                && Id::from(&id) == Id::from(wanted)
            {
                return Ok(record.clone());
            }
            if record.name().as_deref() == Some(wanted) {
                with_that_name.push(record.clone());
            }
        }
        if with_that_name.is_empty() {
            let has_stamped_name = |record: &&Record| {
                record.name().as_deref().and_then(without_time_stamp) == Some(wanted)
            };
            with_that_name.extend(records.iter().filter(has_stamped_name).cloned());
        }
        let message = match &with_that_name[..] {
            [only] => return Ok(only.clone()),
            [] => {
                let names: Vec<_> = records.iter().filter_map(Record::name).collect();
                let hint = match suggest(wanted, names.iter().map(String::as_str)) {
                    Some(similar_name) => format!("did you mean `{similar_name}`?"),
                    None => list_candidates(&records),
                };
                format!("no {noun} has the name or id `{wanted}`; {hint}")
            }
            several => format!(
                "more than one {noun} is named `{wanted}`, so give an id; {}",
                list_candidates(several)
            ),
        };
        let error = Error::new(ErrorKind::UnknownName, message);
        Err(self.transport.error_at(error, &self.base))
    }
}

/// A server that does not implement branches or tags answers 404 for a project that it has.
fn empty_if_not_found(answer: Answer<Vec<Record>>) -> Vec<Record> {
    answer.found().unwrap_or_default()
}

/// `Drone` for `Drone Mon Jan 05 12:00:00 UTC 2026`. longeron ends a project's name with such a
/// stamp, and for a folder without git history that changes every second.
fn without_time_stamp(name: &str) -> Option<&str> {
    let words_from_end: Vec<_> = name.rsplitn(7, ' ').collect();
    let [year, _zone, time, day, _month, _weekday, rest] = words_from_end[..] else {
        return None;
    };
    let is_number = |word: &str| word.parse::<u16>().is_ok();
    let is_time = time.split(':').count() == 3 && time.split(':').all(is_number);
    (is_number(year) && is_number(day) && is_time).then_some(rest)
}

fn without_deleted(mut records: Vec<Record>) -> Vec<Record> {
    records.retain(|record| record.deleted().is_none());
    records
}

/// The end of an error message, which says what the user can choose from.
fn list_candidates(records: &[Record]) -> String {
    let titles: Vec<_> = records.iter().take(CANDIDATES_SHOWN).map(title).collect();
    let shown = titles.join(", ");
    match records.len() {
        0 => "there is none to choose from".into(),
        1..=CANDIDATES_SHOWN => format!("choose from {shown}"),
        count => format!("choose from {shown} and {} more", count - CANDIDATES_SHOWN),
    }
}

/// A record's name, id and time of creation, for a message.
fn title(record: &Record) -> String {
    let created = record
        .created()
        .map(|time| format!(", created {time}"))
        .unwrap_or_default();
    let id = record.id().unwrap_or_default();
    match record.name() {
        Some(name) => format!("`{name}` ({id}{created})"),
        None => format!("({id}{created})"),
    }
}

/// Counts the distinct ids that some element lists as owned, and that no element of the model has.
fn count_missing_owned(model: &Model) -> usize {
    let mut missing_ids = HashSet::new();
    let ids = &model.store().ids;
    for owner in model.context().nodes() {
        for property in OwnedAs::ALL.map(OwnedAs::list_property) {
            for link in owner.supplied_links(property).iter() {
                if ids.row(link).is_none() {
                    missing_ids.extend(ids.target_id(link));
                }
            }
        }
    }
    missing_ids.len()
}
