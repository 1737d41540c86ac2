//! How the engine's values are laid out in Borsh (borsh.io): numbers in little-endian order, and a count before a list.

use std::io::{ErrorKind, Read, Result, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use crate::engine::{
    Area, Cost, Costs, Diagonal, Edit, Ends, Fence, Link, MapSpec, Movement, Paint, Point, Rules, Terrain,
};

/// Lays out the fields one after another. A field that is added to the struct fails to compile here.
macro_rules! stored_struct {
    ($name:ty: $($field:ident),*) => {
        impl BorshSerialize for $name {
            fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
                ($(&self.$field),*).serialize(out)
            }
        }

        impl BorshDeserialize for $name {
            fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
                Ok(Self { $($field: read(input)?),* })
            }
        }
    };
}

stored_struct!(Point: x, y);
stored_struct!(Area: x, y, width, height);
stored_struct!(Ends: from, to);
stored_struct!(Link: from, to, cost, one_way);
stored_struct!(Fence: from, to, one_way);
stored_struct!(Costs: table, values, other);
stored_struct!(Movement: diagonal, straight_cost, diagonal_cost, size, use_links, costs);
stored_struct!(Rules: diagonal, straight_cost, diagonal_cost, size, use_links, costs);
stored_struct!(MapSpec: movement, profiles, links, fences, layout);

/// Reads one value off the front of `input`.
pub fn read<T: BorshDeserialize>(input: &mut impl Read) -> Result<T> {
    T::deserialize_reader(input)
}

/// The format knows no blocks: `set` is a list of fills, in which a block is written as its runs.
impl BorshSerialize for Edit {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        let Self { set, costs, profiles, remove_links, add_links, remove_fences, add_fences } = self;
        (set.iter().map(Paint::fill_count).sum::<usize>() as u32).serialize(out)?;
        for paint in set {
            match paint {
                Paint::Fill { area, terrain } => (area, terrain).serialize(out)?,
                Paint::Block(block) => block.runs().try_for_each(|run| run.serialize(out))?,
            }
        }
        (costs, profiles, remove_links, add_links, remove_fences, add_fences).serialize(out)
    }
}

impl BorshDeserialize for Edit {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let (set, costs, profiles, remove_links, add_links, remove_fences, add_fences) = read(input)?;
        Ok(Self { set, costs, profiles, remove_links, add_links, remove_fences, add_fences })
    }
}

impl BorshDeserialize for Paint {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        Ok(Self::Fill { area: read(input)?, terrain: read(input)? })
    }
}

impl BorshSerialize for Cost {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        match self {
            Self::Blocked => None::<f64>.serialize(out),
            Self::Enter(cost) => Some(cost).serialize(out),
        }
    }
}

impl BorshDeserialize for Cost {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        Ok(read::<Option<f64>>(input)?.map_or(Self::Blocked, Self::Enter))
    }
}

impl BorshSerialize for Diagonal {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        let tag: u8 = match self {
            Self::OnlyWhenNoObstacles => 0,
            Self::IfAtMostOneObstacle => 1,
            Self::Always => 2,
            Self::Never => 3,
        };
        tag.serialize(out)
    }
}

impl BorshDeserialize for Diagonal {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let rules = [Self::OnlyWhenNoObstacles, Self::IfAtMostOneObstacle, Self::Always, Self::Never];
        Ok(*rules.get(usize::from(read::<u8>(input)?)).ok_or(ErrorKind::InvalidData)?)
    }
}

impl BorshSerialize for Terrain {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        match *self {
            Self::Number(number) => (0_u8, number).serialize(out),
            Self::Character(character) => (1_u8, u32::from(character)).serialize(out),
            Self::Boolean(boolean) => (2_u8, boolean).serialize(out),
        }
    }
}

impl BorshDeserialize for Terrain {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let terrain = match read::<u8>(input)? {
            0 => Self::number(read(input)?),
            1 => char::from_u32(read(input)?).map(Self::character),
            2 => Some(Self::Boolean(read(input)?)),
            _ => None,
        };
        Ok(terrain.ok_or(ErrorKind::InvalidData)?)
    }
}
