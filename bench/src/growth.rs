//! Shows that finding the types of all features takes linear time, on models that are built to make
//! a naive search quadratic.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use sysmlio::{Class, Model, Property, Table, WriteOptions};
use uuid::Uuid;

use crate::targets::Bound::AtMost;
use crate::targets::{print_heading, print_row};

const SMALL_SIZE: usize = 400;
const LARGE_SIZE: usize = 10 * SMALL_SIZE;
const MOST_GROWTH: f64 = 15.0;

/// Adds about this many features to the package.
type Fill = fn(&mut Package, usize) -> Result<()>;

const SHAPES: [(&str, Fill); 5] = [
    ("a chain of subsettings", |package, size| {
        package.add_chain(Class::Subsetting, size).map(drop)
    }),
    ("a chain of redefinitions", |package, size| {
        package.add_chain(Class::Redefinition, size).map(drop)
    }),
    ("a cycle of redefinitions", |package, size| {
        let (first, last) = package.add_chain(Class::Redefinition, size)?;
        package.relate(first, Class::Redefinition, last)
    }),
    ("a ladder of diamonds", Package::add_diamonds),
    ("connections to one part", Package::add_connections),
];

pub fn run(rounds: usize) -> Result<()> {
    print_heading();
    for (name, fill) in SHAPES {
        let inputs = [input(fill, SMALL_SIZE)?, input(fill, LARGE_SIZE)?];
        let mut timings = [Vec::new(), Vec::new()];
        for _ in 0..rounds {
            for (input, seconds) in inputs.iter().zip(&mut timings) {
                seconds.push(time_column_of_types(input)?);
            }
        }
        let [small, large] = timings.map(|mut seconds| {
            seconds.sort_by(f64::total_cmp);
            seconds[seconds.len() / 2] * 1e3
        });
        let title = format!("`type` in {name}: {large:.2} ms ÷ {small:.2} ms");
        print_row(&title, Some(large / small), AtMost(MOST_GROWTH));
    }
    Ok(())
}

fn input(fill: Fill, size: usize) -> Result<Vec<u8>> {
    let mut model = Model::new();
    let id = model.create(Class::Package)?;
    let mut package = Package { model, id };
    fill(&mut package, size)?;
    let mut json = Vec::new();
    package.model.write(&mut json, &WriteOptions::default())?;
    Ok(json)
}

/// The seconds that the column takes on a model that was just loaded.
fn time_column_of_types(json: &[u8]) -> Result<f64> {
    let model = Model::from_slice(json)?;
    let start = Instant::now();
    for cell in Table::new(&model, Class::Feature, &["type"])?
        .rows()
        .flatten()
    {
        black_box(cell?);
    }
    Ok(start.elapsed().as_secs_f64())
}

/// A model that is being built, and its only package.
struct Package {
    model: Model,
    id: Uuid,
}

impl Package {
    fn add(&mut self, class: Class) -> Result<Uuid> {
        Ok(self.model.add_member(self.id, class)?)
    }

    fn relate(&mut self, source: Uuid, class: Class, target: Uuid) -> Result<()> {
        let relationship = self.model.add_relationship(source, class)?;
        Ok(self.model.set(relationship, Property::Target, target)?)
    }

    /// Only the first part has a typing. Returns that one and the last.
    fn add_chain(&mut self, link: Class, length: usize) -> Result<(Uuid, Uuid)> {
        let definition = self.add(Class::PartDefinition)?;
        let first = self.add(Class::PartUsage)?;
        self.relate(first, Class::FeatureTyping, definition)?;
        let mut last = first;
        for _ in 0..length {
            let next = self.add(Class::PartUsage)?;
            self.relate(next, link, last)?;
            last = next;
        }
        Ok((first, last))
    }

    /// Each rung is two definitions that specialize both of the rung above, and a part of both.
    fn add_diamonds(&mut self, definition_count: usize) -> Result<()> {
        let mut rung_above = Vec::new();
        for _ in 0..definition_count / 2 {
            let part = self.add(Class::PartUsage)?;
            let mut rung = Vec::new();
            for _ in 0..2 {
                let definition = self.add(Class::PartDefinition)?;
                self.relate(part, Class::FeatureTyping, definition)?;
                for &general in &rung_above {
                    self.relate(definition, Class::Subclassification, general)?;
                }
                rung.push(definition);
            }
            rung_above = rung;
        }
        Ok(())
    }

    /// Each connection joins one large part to another of its ports.
    fn add_connections(&mut self, count: usize) -> Result<()> {
        let hub = self.add(Class::PartUsage)?;
        for _ in 0..count {
            let port = self.model.add_member(hub, Class::PortUsage)?;
            let connection = self.add(Class::ConnectionUsage)?;
            for connected in [hub, port] {
                let end = self.model.add_member_through(
                    connection,
                    Class::EndFeatureMembership,
                    Class::ReferenceUsage,
                )?;
                self.model.set(end, Property::IsEnd, true)?;
                self.relate(end, Class::ReferenceSubsetting, connected)?;
            }
        }
        Ok(())
    }
}
