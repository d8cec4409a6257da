//! The Systems Modeling API, in the styles that three servers document.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::http::{Delivery, Request, Response};

pub const PROJECT: &str = "5b0e1f0a-7c1d-4e55-9a40-000000000001";
pub const HEAD: &str = "5b0e1f0a-7c1d-4e55-9a40-0000000000c2";
/// It holds one element, and is the head of the branch `old` and the commit of the tag `v1`.
pub const FIRST_COMMIT: &str = "5b0e1f0a-7c1d-4e55-9a40-0000000000c1";
pub const TOKEN: &str = "s3cret.t0ken";

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Absolute links that say `http://` and drop the path's prefix, and a `next` after every full
    /// page.
    Reference,
    /// A token, relative and encoded links, gzip, and no `@type` on branches and commits.
    Flexo,
    /// The same without paging.
    OldFlexo,
    /// Routes below `/api/rest`, one id for project, branch and commit, and no paging.
    SysOn,
}

#[derive(Clone)]
pub struct Api {
    pub style: Style,
    /// The elements as JSON. An empty string imitates a fault of the reference server: it counts
    /// toward a page's size, but is left out of the page.
    pub elements: Arc<Vec<String>>,
    pub projects: Vec<Value>,
}

pub fn project(id: &str, name: &str, branch: &str) -> Value {
    json!({"@id": id, "@type": "Project", "created": "2025-06-19T07:15:45.1-04:00", "defaultBranch": {"@id": branch}, "name": name})
}

impl Api {
    pub fn new(style: Style, elements: Vec<String>) -> Self {
        let branch = if style == Style::SysOn {
            PROJECT
        } else {
            "b-main"
        };
        let projects = vec![
            project("other", "Rover", "b-none"),
            project(PROJECT, "Drone", branch),
        ];
        Self {
            style,
            elements: Arc::new(elements),
            projects,
        }
    }

    pub fn answer(&self, request: &Request) -> Response {
        if !matches!(self.style, Style::Flexo | Style::OldFlexo) {
            return self.route(request);
        }
        if request.header("authorization") != Some(&format!("Bearer {TOKEN}")) {
            return Response::new(401, "");
        }
        assert_eq!(request.header("accept-encoding"), Some("gzip"));
        self.route(request).gzipped().delivered(Delivery::Chunked)
    }

    fn route(&self, request: &Request) -> Response {
        let prefix = if self.style == Style::SysOn {
            "/api/rest/"
        } else {
            "/"
        };
        let route: Vec<_> = request
            .path
            .strip_prefix(prefix)
            .unwrap_or_default()
            .split('/')
            .collect();
        let head = if self.style == Style::SysOn {
            PROJECT
        } else {
            HEAD
        };
        let list = |records: &[Value]| {
            self.page(
                request,
                &records.iter().map(Value::to_string).collect::<Vec<_>>(),
            )
        };
        let find_by_id = |records: &[Value], id: &str| {
            records
                .iter()
                .find(|record| record["@id"] == id)
                .map(|record| Response::new(200, record))
        };
        let commits = [head, FIRST_COMMIT]
            .map(|id| self.record("Commit", json!({"@id": id, "previousCommit": null})));
        let tags = [self.record(
            "Tag",
            json!({"@id": "t-1", "name": "v1", "taggedCommit": {"@id": FIRST_COMMIT}}),
        )];
        let found = match route[..] {
            ["projects"] => Some(list(&self.projects)),
            ["projects", id] => find_by_id(&self.projects, id),
            ["projects", PROJECT, "branches"] => Some(list(&self.branches())),
            ["projects", PROJECT, "branches", id] => find_by_id(&self.branches(), id),
            ["projects", PROJECT, "tags"] => Some(list(&tags)),
            ["projects", PROJECT, "commits"] => Some(list(&commits)),
            ["projects", PROJECT, "commits", id] => find_by_id(&commits, id),
            ["projects", PROJECT, "commits", id, "elements"] if id == head => {
                Some(self.page(request, &self.elements))
            }
            ["projects", PROJECT, "commits", FIRST_COMMIT, "elements"] => {
                Some(list(&[json!({"@id": "p", "@type": "Package"})]))
            }
            _ => None,
        };
        found.unwrap_or_else(|| {
            Response::new(
                404,
                json!({"@type": "Error", "description": "No such thing"}),
            )
        })
    }

    fn branches(&self) -> Vec<Value> {
        let branches = match self.style {
            Style::SysOn => {
                vec![json!({"@id": PROJECT, "name": "defaultBranch", "head": {"@id": PROJECT}})]
            }
            _ => vec![
                json!({"@id": "b-gone", "name": "old", "head": {"@id": HEAD}, "deleted": "2025-01-01T00:00:00Z"}),
                json!({"@id": "b-main", "name": "main", "head": {"@id": HEAD}}),
                json!({"@id": "b-empty", "name": "empty", "head": null}),
                json!({"@id": "b-old", "name": "old", "head": {"@id": FIRST_COMMIT}}),
            ],
        };
        branches
            .into_iter()
            .map(|branch| self.record("Branch", branch))
            .collect()
    }

    fn record(&self, kind: &str, mut record: Value) -> Value {
        record["owningProject"] = json!({"@id": PROJECT});
        if matches!(self.style, Style::Reference | Style::SysOn) {
            record["@type"] = kind.into();
        }
        record
    }

    fn page(&self, request: &Request, items: &[String]) -> Response {
        let size = request.page("size").map(|size| size.parse().unwrap());
        let size = match self.style {
            Style::Reference => size.unwrap_or(100),
            Style::Flexo => size.unwrap_or(usize::MAX),
            Style::OldFlexo | Style::SysOn => usize::MAX,
        };
        // The cursor has characters that a second round of encoding would change.
        let start = request.page("after").map_or(0, |cursor| {
            cursor.strip_suffix("%2B==").unwrap().parse().unwrap()
        });
        let page: Vec<_> = items[start..]
            .iter()
            .take(size)
            .filter(|item| !item.is_empty())
            .map(String::as_str)
            .collect();
        let response = Response::new(200, format!("[{}]", page.join(",")));
        let end = start + page.len();
        match self.style {
            Style::Reference if page.len() == size => {
                let url = format!(
                    "http://{}/internal{}",
                    request.header("host").unwrap(),
                    request.path
                );
                let next =
                    format!("<{url}?page[after]={end}%2B==&page[size]={size}>; rel=\"next\"");
                response.with(
                    "Link",
                    format!("{next}, <{url}?page[before]={start}&page[size]={size}>; rel=\"prev\""),
                )
            }
            Style::Flexo if end < items.len() => response.with(
                "Link",
                format!(
                    "<{}?page%5Bafter%5D={end}%2B==&page%5Bsize%5D={size}>; rel=\"next\"",
                    request.path
                ),
            ),
            _ => response,
        }
    }
}
