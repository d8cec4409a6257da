//! The one rule for derived values that the input supplied:
//!
//! > No value that can be read or saved is out of date, and none is dropped or ignored unless the
//! > rest of the model holds what it says.
//!
//! Most supplied values only repeat stored ones. But some tools leave the stored ones out: a file
//! from 2021 has `name` and no `declaredName`, and a script may write `partDefinition` and no
//! `FeatureTyping`. [`standing`] tells the two apart, and everything else here goes by its verdict:
//!
//! | Module | Uses it to decide |
//! |---|---|
//! | [`essential`] | what the lean property sets write, what `diff` compares, and what a load that skips derived values keeps |
//! | [`upkeep`] | what an edit drops, and what it changes along with the stored value |
//! | [`change_sets`] | the same for a commit that is applied while loading |
//! | [`resending`] | what a commit sends again |

pub(crate) mod change_sets;
pub(crate) mod essential;
mod follow_up;
mod reach;
pub(crate) mod resending;
mod standing;
mod touch;
pub(crate) mod upkeep;

pub(super) use self::reach::Reach;
pub(super) use self::standing::shows_inheritance;
pub(crate) use self::standing::{Standing, standing};
pub(crate) use self::touch::Touches;
