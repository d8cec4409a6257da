//! Appending one store to another, without reading its rows one value at a time.

use super::{Code, Field, LONG_LIST, Link, Row, ShapeId, Store};
use crate::Error;

impl Store {
    /// Appends the rows of a store that only JSON was read into. Declines if they have an id that is no plain UUID,
    /// or one that a row here has.
    pub fn absorb(&mut self, other: &Store) -> Result<bool, Error> {
        if !other.ids.all_plain() {
            return Ok(false);
        }
        self.make_room_for(other)?;
        let links = self.ids.adopt_all(&other.ids);
        if other.rows.iter().any(|row| self.ids.row(links[row.id.0 as usize]).is_some()) {
            return Ok(false);
        }
        let shapes: Vec<_> = (0..other.shapes.count() as ShapeId)
            .map(|shape| self.adopt_shape(other, shape))
            .collect::<Result<_, _>>()?;

        let [words, lists, numbers, texts] = self.mark().0.map(|length| length as u32);
        self.words.extend_from_slice(&other.words);
        self.lists.extend_from_slice(&other.lists);
        self.numbers.extend_from_slice(&other.numbers);
        self.texts.ends.extend(other.texts.ends.iter().map(|end| end + self.texts.text.len() as u32));
        self.texts.text.push_str(&other.texts.text);
        for row in &other.rows {
            let (shape, valued) = &shapes[row.shape as usize];
            let row = Row { id: links[row.id.0 as usize], shape: *shape, start: row.start + words };
            for field in valued {
                let word = &mut self.words[row.start as usize + field.word()];
                let items = if *word & LONG_LIST == 0 {
                    std::slice::from_mut(word)
                } else {
                    *word += lists;
                    let (length, items) = self.lists[(*word ^ LONG_LIST) as usize..].split_at_mut(1);
                    &mut items[..length[0] as usize]
                };
                match field.code() {
                    Code::Link | Code::Links => items.iter_mut().for_each(|item| *item = links[*item as usize].0),
                    Code::Integer | Code::Real => items[0] += numbers,
                    _ => items.iter_mut().for_each(|item| *item += texts),
                }
            }
            self.ids.set_row(row.id, Some(self.rows.len() as u32));
            self.rows.push(row);
        }
        Ok(true)
    }

    /// The same shape here, and its fields that take a word.
    fn adopt_shape(&mut self, other: &Store, shape: ShapeId) -> Result<(ShapeId, Vec<Field>), Error> {
        let (mut tag, mut fields) = (other.shapes.get(shape).tag, other.shapes.fields(shape).to_vec());
        tag.spelling = tag.spelling.map(|key| self.shapes.key(other.shapes.name(key))).transpose()?;
        for field in &mut fields {
            *field = field.renamed(self.shapes.key(other.shapes.name(field.key()))?);
        }
        let shape = self.shapes.intern(tag, &fields);
        fields.retain(|field| field.code().has_word());
        Ok((shape, fields))
    }
}

impl super::Ids {
    /// By the other's handle, the link here.
    fn adopt_all(&mut self, other: &Self) -> Vec<Link> {
        let (mut links, mut hashes) = (Vec::with_capacity(other.handles()), Vec::new());
        for uuids in other.uuids().chunks(64) {
            hashes.clear();
            hashes.extend(uuids.iter().map(|uuid| self.hash(uuid)));
            self.warm(&hashes);
            self.intern_all(uuids.iter().zip(&hashes).map(|(uuid, &hash)| (uuid, hash, ())), |(), link| {
                links.push(link)
            });
        }
        links
    }
}
