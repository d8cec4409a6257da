//! Following a list through its pages, and streaming each into a loader.

use std::collections::HashSet;

use ureq::http::header;

use super::address::Address;
use super::fault::Fault;
use super::transport::Reply;
use super::{Client, Progress, link, server_error};
use crate::io::read::buffer::Buffer;
use crate::{Error, Loader, Model, Record, RecordKind};

/// A server that makes up new cursors for this many pages with nothing new would go on for ever.
const MAX_IDLE_PAGES: usize = 100;

impl Client {
    pub(super) fn elements(&self, route: &[&str]) -> Result<Model, Error> {
        let options = &self.transport.options;
        let (mut loader, mut buffer, mut bytes) =
            (Loader::with_options(options.read.clone()), Buffer::new(), 0);
        self.pages(&self.base.route(route), |reply| {
            let before = bytes;
            let result = self.stream(reply, true, &mut loader, &mut buffer, |elements, length| {
                bytes += length as u64;
                options.report(Progress::Received { elements, bytes });
            });
            if result.is_err() {
                loader.abandon_input();
                bytes = before;
            }
            result.map(|()| loader.elements())
        })?;
        loader.finish()
    }

    pub(super) fn list(&self, route: &[&str], kind: RecordKind) -> Result<Vec<Record>, Error> {
        let (mut records, mut seen) = (Vec::new(), HashSet::new());
        self.pages(&self.base.route(route), |reply| {
            records.extend(
                self.records(reply, kind)?
                    .into_iter()
                    .filter(|record| seen.insert(record.id())),
            );
            Ok(records.len())
        })?;
        Ok(records)
    }

    /// The inner error is a 404.
    pub(super) fn record(
        &self,
        route: &[&str],
        kind: RecordKind,
    ) -> Result<Result<Record, Error>, Error> {
        self.transport.get(&self.base.route(route), |reply| {
            match <[_; 1]>::try_from(self.records(reply, kind)?) {
                Ok([record]) => Ok(record),
                Err(_) => Err(server_error(format!("the reply is not one {}", kind.name())).into()),
            }
        })
    }

    fn records(&self, reply: Reply, kind: RecordKind) -> Result<Vec<Record>, Fault> {
        let mut loader = Loader::new();
        self.stream(reply, false, &mut loader, &mut Buffer::new(), |_, _| ())?;
        let page = loader.finish()?;
        let mut records = page.records().to_vec();
        // A record with neither `@type` nor a telling key reads as an element. Only a commit brings real ones.
        let untyped = page
            .elements()
            .filter(|element| element.class().is_none() && element.class_name() == "Element");
        records.extend(untyped.map(|element| Record::new(kind, element.to_json())));
        let has_elements =
            records.len() < page.records().len() + page.len() && kind != RecordKind::Commit;
        if has_elements || records.iter().any(|record| record.id().is_none()) {
            let message = format!(
                "the reply holds something that is no {}; check that the URL is the API's base",
                kind.name()
            );
            return Err(server_error(message).into());
        }
        // Without `@type`, the keys of one kind can look like another's. The route knows better.
        Ok(records
            .into_iter()
            .map(|record| Record::new(kind, record.json().into()))
            .collect())
    }

    /// `read` takes one page, maybe again after a fault, and says how many distinct items there are so far.
    fn pages(
        &self,
        route: &Address,
        mut read: impl FnMut(Reply) -> Result<usize, Fault>,
    ) -> Result<(), Error> {
        let (mut cursor, mut cursors, mut total, mut idle_pages) = (None, HashSet::new(), 0, 0);
        loop {
            let address = route.page(self.transport.options.page_size, cursor.as_deref());
            let (next, count) = self.transport.get(&address, |reply| {
                let links: Vec<_> = reply
                    .headers
                    .get_all(header::LINK)
                    .iter()
                    .map(|own| own.as_bytes())
                    .collect();
                let next = link::next_cursor(&links.join(&b','));
                let count = read(reply)?;
                Ok((next?, count))
            })??;
            let Some(next) = next else { return Ok(()) };
            (total, idle_pages) = (
                total.max(count),
                if count > total { 0 } else { idle_pages + 1 },
            );
            let symptom = if !cursors.insert(next.clone()) {
                format!("repeats a cursor after page {}", cursors.len() + 1)
            } else if idle_pages == MAX_IDLE_PAGES {
                format!("sent {MAX_IDLE_PAGES} pages with nothing new")
            } else {
                cursor = Some(next);
                continue;
            };
            let message = format!(
                "the server {symptom}, so its paging would never end; try a larger page size"
            );
            return Err(self.transport.located(server_error(message), route));
        }
    }

    /// Reads one reply as one input. `progress` gets the loader's count of elements, and each chunk's length.
    fn stream(
        &self,
        mut reply: Reply,
        must_be_array: bool,
        loader: &mut Loader,
        buffer: &mut Buffer,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(), Fault> {
        let (mut has_begun, mut is_object) = (false, false);
        loop {
            self.transport.check_cancelled()?;
            let chunk = buffer.fill(&mut reply.body).map_err(ureq::Error::from)?;
            if chunk.is_empty() {
                break;
            }
            if !has_begun && let Some(&first) = chunk.trim_ascii_start().first() {
                if first == b'<' {
                    return Err(Fault::login_page());
                }
                (has_begun, is_object) = (true, first == b'{');
            }
            loader.push(chunk).map_err(Fault::unreadable)?;
            progress(loader.elements(), chunk.len());
        }
        if !has_begun {
            return Err(Fault::Passing("the reply was empty".into(), None));
        }
        loader.end_input().map_err(Fault::unreadable)?;
        // Only now, so that a server's `Error` gives its own words.
        if must_be_array && is_object {
            return Err(server_error("the reply is an object, and not a page of elements").into());
        }
        progress(loader.elements(), 0);
        Ok(())
    }
}
