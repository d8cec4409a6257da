//! The booleans and enumeration literals of an element that has no row in a store.

use crate::Property;
use crate::base::metamodel::{Declaration, ValueType};
use crate::store::Cell;

/// Every value that a flag can stand for, with its letter in the library's outline. A boolean's
/// flag has no literal, and means that the value is not the default.
const FLAGS: [(u8, Property, &str); 39] = {
    use Property as P;
    [
        (b'a', P::IsAbstract, ""),
        (b'c', P::IsComposite, ""),
        (b'k', P::IsConstant, ""),
        (b'f', P::IsDefault, ""),
        (b'd', P::IsDerived, ""),
        (b'e', P::IsEnd, ""),
        (b'm', P::IsImplied, ""),
        (b'l', P::IsImportAll, ""),
        (b'j', P::IsIndividual, ""),
        (b'b', P::IsInitial, ""),
        (b'n', P::IsNegated, ""),
        (b'o', P::IsOrdered, ""),
        (b'g', P::IsParallel, ""),
        (b'p', P::IsPortion, ""),
        (b'r', P::IsRecursive, ""),
        (b's', P::IsStandard, ""),
        (b't', P::IsSufficient, ""),
        (b'u', P::IsUnique, ""),
        (b'v', P::IsVariable, ""),
        (b'w', P::IsVariation, ""),
        (b'I', P::Direction, "in"),
        (b'B', P::Direction, "inout"),
        (b'O', P::Direction, "out"),
        (b'P', P::Visibility, "private"),
        (b'Q', P::Visibility, "protected"),
        (b'U', P::Visibility, "public"),
        (b'L', P::PortionKind, "timeslice"),
        (b'S', P::PortionKind, "snapshot"),
        (b'A', P::Kind, "assumption"),
        (b'R', P::Kind, "requirement"),
        (b'N', P::Kind, "entry"),
        (b'D', P::Kind, "do"),
        (b'X', P::Kind, "exit"),
        (b'T', P::Kind, "trigger"),
        (b'G', P::Kind, "guard"),
        (b'E', P::Kind, "effect"),
        (b'W', P::Kind, "when"),
        (b'M', P::Kind, "at"),
        (b'F', P::Kind, "after"),
    ]
};

/// A set with one bit for each of [`FLAGS`].
#[derive(Clone, Copy, Default)]
pub(super) struct Flags(u64);

impl Flags {
    /// The flags that these letters stand for, unless one is unknown.
    pub fn from_letters(letters: &[u8]) -> Option<Self> {
        /// By letter, its position in `FLAGS`, or one past all bits.
        const POSITIONS: [u8; 128] = {
            let mut positions = [u64::BITS as u8; 128];
            let mut position = 0;
            while position < FLAGS.len() {
                positions[FLAGS[position].0 as usize] = position as u8;
                position += 1;
            }
            positions
        };
        let mut bits = 0;
        for &letter in letters {
            bits |= 1u64.checked_shl((*POSITIONS.get(usize::from(letter))?).into())?;
        }
        Some(Self(bits))
    }

    /// The letter for a value that is not the default. `literal` is empty for a boolean.
    pub fn letter(property: Property, literal: &str) -> Option<char> {
        Self::position(property, literal).map(|position| FLAGS[position].0.into())
    }

    /// The one flag for such a value.
    pub fn of(property: Property, literal: &str) -> Self {
        let position = Self::position(property, literal);
        debug_assert!(position.is_some());
        Self(position.map_or(0, |position| 1 << position))
    }

    fn position(property: Property, literal: &str) -> Option<usize> {
        let mut flags = FLAGS.iter();
        flags.position(|flag| (flag.1, flag.2) == (property, literal))
    }

    /// The flags of both.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The property and the literal of each flag.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (Property, &'static str)> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let &(_, property, literal) = FLAGS.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some((property, literal))
        })
    }

    /// The literal of the flag that it has for a property, if it has one.
    #[inline]
    pub fn literal(self, wanted: Property) -> Option<&'static str> {
        (self.iter()).find_map(|(property, literal)| (property == wanted).then_some(literal))
    }

    /// The value of a stored boolean or enumeration. Any other property reads as its default.
    pub fn cell(self, declaration: &Declaration) -> Cell<'static> {
        let literal = self.literal(declaration.property());
        match declaration.value_type() {
            ValueType::Boolean => {
                Cell::Boolean(literal.is_some() != (declaration.default() == Some("true")))
            }
            _ if declaration.is_many() => Cell::EmptyList,
            _ => literal
                .or(declaration.default())
                .map_or(Cell::Null, Cell::Text),
        }
    }
}
