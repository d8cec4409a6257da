//! Fetches lists of elements and of records page by page, and streams each page into a loader.
//!
//! Invariants:
//!
//! - A page that breaks half-way is requested again with the same cursor, and leaves neither
//!   duplicates nor a gap.
//! - Paging stops with an error if the server repeats a cursor or keeps sending nothing new.

use std::collections::HashSet;

use ureq::http::{HeaderValue, header};

use super::address::Address;
use super::fault::Fault;
use super::transport::{Answer, Reply};
use super::{Client, Progress, link, server_error};
use crate::format::json::element_as_read;
use crate::io::read::buffer::Buffer;
use crate::{Error, Loader, Model, Record, RecordKind};

/// After this many pages in a row with nothing new, the server is taken to be paging without end.
const MAX_IDLE_PAGES: usize = 100;

/// Which JSON values a reply may consist of.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Array,
    ArrayOrObject,
}

/// All pages of a list of elements.
pub(super) struct Elements {
    pub model: Model,
    pub page_count: usize,
}

impl Client {
    /// Fetches all pages of elements at `route` into one model.
    pub(super) fn elements(&self, route: &[&str], page_size: u32) -> Result<Elements, Error> {
        let options = &self.transport.options;
        let mut list = self.base.route(route)?;
        if options.exclude_used {
            list = list.with_parameter("excludeUsed", "true");
        }
        let mut loader = Loader::with_options(options.read.clone());
        let mut buffer = Buffer::new();
        let mut bytes_of_earlier_pages = 0;
        let answer = self.for_each_page(&list, page_size, |reply| {
            let mut bytes = bytes_of_earlier_pages;
            let report = |elements, chunk_length| {
                bytes += chunk_length as u64;
                options.report(Progress::Received { elements, bytes });
            };
            let result = self.load_reply(reply, Expected::Array, &mut loader, &mut buffer, report);
            if let Err(fault) = result {
                loader.abandon_input();
                return Err(fault);
            }
            bytes_of_earlier_pages = bytes;
            Ok(loader.elements())
        })?;
        Ok(Elements {
            page_count: answer.found()?,
            model: loader.finish()?,
        })
    }

    /// Fetches all pages of records at `route`. Of several records with one id, the first is kept.
    pub(super) fn list(
        &self,
        route: &[&str],
        kind: RecordKind,
    ) -> Result<Answer<Vec<Record>>, Error> {
        let list = self.base.route(route)?;
        let mut records = Vec::new();
        let mut seen_ids = HashSet::new();
        let answer = self.for_each_page(&list, self.transport.options.page_size, |reply| {
            for record in self.read_records(reply, kind)? {
                if seen_ids.insert(record.id()) {
                    records.push(record);
                }
            }
            Ok(records.len())
        })?;
        Ok(match answer {
            Answer::Found(_) => Answer::Found(records),
            Answer::NotFound(error) => Answer::NotFound(error),
        })
    }

    /// Fetches the single record at `route`.
    pub(super) fn record(&self, route: &[&str], kind: RecordKind) -> Result<Answer<Record>, Error> {
        self.transport.get(&self.base.route(route)?, |reply| {
            let mut records = self.read_records(reply, kind)?;
            if records.len() != 1 {
                let message = format!("the reply is not exactly one {}", kind.name());
                return Err(server_error(message).into());
            }
            Ok(records.remove(0))
        })
    }

    /// Reads a reply that should hold only records of this kind.
    fn read_records(&self, reply: Reply, kind: RecordKind) -> Result<Vec<Record>, Fault> {
        let mut loader = Loader::new();
        let mut buffer = Buffer::new();
        self.load_reply(
            reply,
            Expected::ArrayOrObject,
            &mut loader,
            &mut buffer,
            |_, _| (),
        )?;
        let page = loader.finish()?;

        // The loader recognizes a record by its `@type` or by a key that only records have. It
        // takes a record with neither for an element without a metaclass.
        let mut records = page.records().to_vec();
        let mut has_real_elements = false;
        for element in page.elements() {
            if element.class().is_none() && element.class_name() == "Element" {
                records.push(Record::new(kind, element_as_read(element.node()).into()));
            } else {
                has_real_elements = true;
            }
        }

        // A commit may come with the elements that it changed. No other record holds elements.
        let has_stray_elements = has_real_elements && kind != RecordKind::Commit;
        if has_stray_elements || records.iter().any(|record| record.id().is_none()) {
            let message = format!(
                "the reply holds something that is not a {}; check that the URL is the API's base",
                kind.name()
            );
            return Err(server_error(message).into());
        }

        // Without `@type`, the loader can mistake one kind of record for another. The route that
        // was requested settles the kind.
        Ok(records
            .into_iter()
            .map(|record| Record::new(kind, record.json().into()))
            .collect())
    }

    /// Calls `read_page` with each page of `list`, and again with the same page after a temporary
    /// fault. `read_page` returns how many distinct items it has received in all, and this returns
    /// the number of pages.
    fn for_each_page(
        &self,
        list: &Address,
        page_size: u32,
        mut read_page: impl FnMut(Reply) -> Result<usize, Fault>,
    ) -> Result<Answer<usize>, Error> {
        let mut cursor = None;
        let mut seen_cursors = HashSet::new();
        let mut most_items = 0;
        let mut idle_pages = 0;
        loop {
            debug_assert!(idle_pages < MAX_IDLE_PAGES);
            let page = list.page(page_size, cursor.as_deref());
            let answer = self.transport.get(&page, |reply| {
                // A fault in the body is reported before one in the header, since it says more.
                let next_cursor = link::next_cursor(&link_header(&reply));
                let items = read_page(reply)?;
                Ok((next_cursor?, items))
            })?;
            let (next_cursor, items) = match answer {
                // Only the first page can show that the server has no such list.
                Answer::NotFound(error) if cursor.is_none() => return Ok(Answer::NotFound(error)),
                answer => answer.found()?,
            };
            let Some(next_cursor) = next_cursor else {
                return Ok(Answer::Found(seen_cursors.len() + 1));
            };

            if !seen_cursors.insert(next_cursor.clone()) {
                let symptom = format!("repeats a cursor after page {}", seen_cursors.len() + 1);
                return Err(self.endless_paging(&symptom, list));
            }
            if items > most_items {
                most_items = items;
                idle_pages = 0;
            } else {
                idle_pages += 1;
            }
            if idle_pages == MAX_IDLE_PAGES {
                let symptom = format!("sent {MAX_IDLE_PAGES} pages with nothing new");
                return Err(self.endless_paging(&symptom, list));
            }
            cursor = Some(next_cursor);
        }
    }

    fn endless_paging(&self, symptom: &str, list: &Address) -> Error {
        let message =
            format!("the server {symptom}, so its paging would never end; try a larger page size");
        self.transport.error_at(server_error(message), list)
    }

    /// Feeds one reply to `loader` as one input. After each chunk, `report` is called with the
    /// loader's count of elements and the length of the chunk.
    fn load_reply(
        &self,
        mut reply: Reply,
        expected: Expected,
        loader: &mut Loader,
        buffer: &mut Buffer,
        mut report: impl FnMut(usize, usize),
    ) -> Result<(), Fault> {
        // The first byte of the body that is not white space.
        let mut first_byte = None;
        loop {
            self.transport.check_cancelled()?;
            let chunk = buffer.fill(&mut reply.body).map_err(ureq::Error::from)?;
            if chunk.is_empty() {
                break;
            }
            if first_byte.is_none() {
                first_byte = chunk.trim_ascii_start().first().copied();
            }
            if first_byte == Some(b'<') {
                return Err(Fault::login_page());
            }
            loader.push(chunk).map_err(Fault::unreadable)?;
            report(loader.elements(), chunk.len());
        }
        if first_byte.is_none() {
            return Err(Fault::temporary("the reply was empty"));
        }
        loader.end_input().map_err(Fault::unreadable)?;
        // This is checked last because the object may be the server's `Error` record, whose
        // description the loader reports.
        if expected == Expected::Array && first_byte == Some(b'{') {
            return Err(server_error("the reply is an object, and not a page of elements").into());
        }
        report(loader.elements(), 0);
        Ok(())
    }
}

/// All `Link` headers of a reply, joined into one.
fn link_header(reply: &Reply) -> Vec<u8> {
    let headers = reply.headers.get_all(header::LINK);
    let values: Vec<_> = headers.iter().map(HeaderValue::as_bytes).collect();
    values.join(&b',')
}
