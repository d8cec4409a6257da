//! Values, bounds and reports.

use crate::operations::{evaluation, report};
use crate::{
    Bounds, Element, Error, Evaluation, JsonText, Listing, Model, NotAvailable, ReportOptions,
    Total,
};

impl Model {
    /// The value of a feature in the context that its name gives, with redefinitions and defaults applied. The name is
    /// an id, or a path with `::` or dots that may begin below the top. The error is for a name that leads nowhere.
    ///
    /// ```
    /// let model = sysmlio::Model::from_slice(b"
    ///     part def Rotor { attribute mass default 0.085 [SI::kg]; }
    ///     part def Drone { part rotors : Rotor [4]; attribute mass = NumericalFunctions::sum(rotors.mass); }
    ///     part heavy : Drone { part :>> rotors { attribute :>> mass = 0.1 [SI::kg]; } }")?;
    /// assert_eq!(model.eval("Drone::mass")?.to_string(), "0.34 [kg]");
    /// assert_eq!(model.eval("heavy.mass")?.to_string(), "0.4 [kg]");
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn eval(&self, name: &str) -> Result<Evaluation, Error> {
        evaluation::of_name(self, name)
    }

    /// A parts list, or a table of requirements, connections or transitions.
    ///
    /// ```
    /// use sysmlio::{Model, ReportKind, ReportOptions};
    ///
    /// let model = Model::from_slice(b"part drone { part rotors [4] { attribute mass = 85; } }")?;
    /// let parts = model.report(&ReportOptions::new(ReportKind::Parts).sum("mass"))?;
    /// assert_eq!(parts.totals()[0].to_string(), "total mass of drone: 340");
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn report(&self, options: &ReportOptions) -> Result<Listing, Error> {
        report::run(self, options)
    }
}

impl<'m> Element<'m> {
    /// Its value where it is declared. For that in a usage or a subtype, name the path to [`Model::eval`].
    pub fn eval(self) -> Evaluation {
        evaluation::of_element(self)
    }

    /// The bounds of a feature's multiplicity, also where it inherits them or has them by default. The error says why
    /// they are not known.
    pub fn bounds(self) -> Result<Bounds, Error> {
        evaluation::bounds(self)
    }

    /// A type's own features and then the inherited ones, without those from the standard library.
    pub fn features(self) -> Result<Vec<Self>, NotAvailable> {
        evaluation::features(self)
    }
}

impl Evaluation {
    /// An object with `value` and `unit`, or else with `reason`.
    pub fn to_json(&self) -> String {
        JsonText::object(self.json_members()).into()
    }

    fn json_members(&self) -> Vec<(&'static str, JsonText)> {
        match self.reason() {
            Some(reason) => vec![("reason", reason.into())],
            None => vec![("value", self.value().into()), ("unit", self.unit().into())],
        }
    }
}

impl Bounds {
    /// An object with `lower` and `upper`, which is null for `*`.
    pub fn to_json(&self) -> String {
        JsonText::object([("lower", self.lower.into()), ("upper", self.upper.into())]).into()
    }
}

impl Listing {
    /// An object with `columns`, `rows`, `totals`, `notes`, `links`, the rows as `csv`, and the `text` for people.
    ///
    /// A row is an object with a key for each column. A total has `attribute`, `root` and `lacking`, and the keys of an
    /// [`Evaluation`]. `links` has an object for each row, with an array of ids for each cell that names elements.
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    pub fn to_json(&self) -> String {
        let rows = self
            .rows()
            .map(|row| JsonText::object(self.columns().zip(row.iter().map(JsonText::from))));
        let links = self.links.iter().map(|cells| {
            let linked = self.columns().zip(cells).filter(|(_, ids)| !ids.is_empty());
            JsonText::object(linked.map(|(column, ids)| {
                (
                    column,
                    JsonText::array(ids.iter().map(|id| id.as_deref().into())),
                )
            }))
        });
        let mut csv = Vec::new();
        self.write_csv(&mut csv)
            .expect("all rows have the same length, and memory takes any bytes");
        let listing = JsonText::object([
            (
                "columns",
                JsonText::array(self.columns().map(JsonText::from)),
            ),
            ("rows", JsonText::array(rows)),
            (
                "totals",
                JsonText::array(self.totals().iter().map(total_json)),
            ),
            ("notes", strings_json(self.notes())),
            ("links", JsonText::array(links)),
            ("csv", String::from_utf8_lossy(&csv).as_ref().into()),
            ("text", self.to_string().into()),
        ]);
        listing.into()
    }
}

fn total_json(total: &Total) -> JsonText {
    let mut members = vec![
        ("attribute", total.attribute().into()),
        ("root", total.root().into()),
    ];
    members.extend(total.sum.json_members());
    members.push(("lacking", strings_json(total.lacking())));
    JsonText::object(members)
}

fn strings_json(strings: &[String]) -> JsonText {
    JsonText::array(strings.iter().map(|string| string.as_str().into()))
}
