//! The values as they are stored, in Borsh (borsh.io).
//!
//! The order and the types of the fields and variants in this file are the format. None of them is a type of the
//! engine, so only a change here can change it.

use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};

/// The value of one kind of blob. In format 1 a blob is its value alone. In format 2 the value's additions come before
/// it, and in format 3 its [`Extras`] come before the additions.
pub trait Blob: BorshSerialize + BorshDeserialize {
    /// What format 2 adds. The default is what a blob of format 1 means.
    type Additions: BorshSerialize + BorshDeserialize + Default + PartialEq;

    /// Whether the value holds a [`Terrain::Name`], which format 1 does not have.
    fn has_names(&self) -> bool;
}

/// All that a blob holds, in any format. The order of these fields is not the stored one.
pub struct Parts<B: Blob> {
    pub value: B,
    pub additions: B::Additions,
    pub extras: Extras,
}

/// What format 3 adds to a map or an edit: floors, transitions, `use_fences`, and the terrains of links and fences. The
/// default is what an older blob means.
#[derive(BorshSerialize, BorshDeserialize, Default, PartialEq)]
pub struct Extras {
    /// An edit has none.
    pub floors: Vec<Area>,
    /// The map's own. An edit has none.
    pub edge_rules: EdgeRules,
    /// By name, for the profiles that state any.
    pub profile_edge_rules: BTreeMap<String, EdgeRules>,
    /// By their places in the value's list, for the links that have one.
    pub link_terrains: BTreeMap<u32, Terrain>,
    /// The same for the fences.
    pub fence_terrains: BTreeMap<u32, Terrain>,
}

/// The fields that format 3 adds to a [`Movement`].
#[derive(BorshSerialize, BorshDeserialize, Default, PartialEq)]
pub struct EdgeRules {
    pub use_fences: Option<bool>,
    pub transitions: Option<Vec<Transition>>,
}

#[derive(BorshSerialize, BorshDeserialize, PartialEq)]
pub struct Transition {
    pub from: Option<Vec<Terrain>>,
    pub to: Option<Vec<Terrain>>,
    pub cost: Cost,
}

/// A whole map. The stream of its cells follows it.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Map {
    pub movement: Movement,
    pub profiles: Profiles,
    pub links: Vec<Link>,
    pub fences: Vec<Fence>,
    pub grid: Grid,
}

#[derive(BorshSerialize, BorshDeserialize, Default, PartialEq)]
pub struct MapAdditions {
    pub shape: Shape,
    pub sight: Sight,
    pub profile_sights: ProfileSights,
}

impl Blob for Map {
    type Additions = MapAdditions;

    fn has_names(&self) -> bool {
        self.grid.terrains.iter().any(Terrain::is_name)
            || self.movement.costs.has_names()
            || self.profiles.values().any(|profile| profile.costs.has_names())
    }
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Edit {
    pub set: Vec<(Area, Terrain)>,
    pub costs: Costs,
    pub profiles: Option<Profiles>,
    pub remove_links: Vec<Ends>,
    pub add_links: Vec<Link>,
    pub remove_fences: Vec<Ends>,
    pub add_fences: Vec<Fence>,
}

impl Blob for Edit {
    type Additions = ProfileSights;

    fn has_names(&self) -> bool {
        self.set.iter().any(|(_, terrain)| terrain.is_name())
            || self.costs.has_names()
            || self.profiles.iter().flatten().any(|(_, profile)| profile.costs.has_names())
    }
}

/// What a listing shows of a map.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Outline {
    pub width: u32,
    pub height: u32,
    pub origin: Point,
    pub blocked_cells: u64,
    pub diagonal: Diagonal,
    pub straight_cost: f64,
    pub diagonal_cost: f64,
    pub size: u32,
    pub use_links: bool,
    /// Always empty.
    pub costs: Costs,
}

impl Blob for Outline {
    type Additions = Shape;

    fn has_names(&self) -> bool {
        self.costs.has_names()
    }
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
    pub origin: Point,
    pub from_text: bool,
    pub terrains: Vec<Terrain>,
}

#[derive(BorshSerialize, BorshDeserialize, Default, PartialEq)]
pub struct Shape {
    pub topology: Topology,
    pub wraps_x: bool,
    pub wraps_y: bool,
}

#[derive(BorshSerialize, BorshDeserialize, Default, PartialEq)]
pub enum Topology {
    #[default]
    Square,
    HexOddRows,
    HexEvenRows,
    HexOddColumns,
    HexEvenColumns,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Movement {
    pub diagonal: Option<Diagonal>,
    pub straight_cost: Option<f64>,
    pub diagonal_cost: Option<f64>,
    pub size: Option<u32>,
    pub use_links: Option<bool>,
    pub costs: Costs,
}

pub type Profiles = BTreeMap<String, Movement>;

/// The fields that format 2 adds to a [`Movement`].
#[derive(BorshSerialize, BorshDeserialize, Default, PartialEq)]
pub struct Sight {
    pub transparent: Option<Vec<Terrain>>,
    pub opaque: Option<Vec<Terrain>>,
    pub obstacles_stop_sight: Option<bool>,
}

/// By name, for the profiles that state any of it.
pub type ProfileSights = BTreeMap<String, Sight>;

#[derive(BorshSerialize, BorshDeserialize)]
pub enum Diagonal {
    OnlyWhenNoObstacles,
    IfAtMostOneObstacle,
    Always,
    Never,
}

#[derive(BorshSerialize, BorshDeserialize, Default)]
pub struct Costs {
    pub table: Vec<(Terrain, Cost)>,
    pub values: bool,
    pub other: Option<Cost>,
}

impl Costs {
    fn has_names(&self) -> bool {
        self.table.iter().any(|(terrain, _)| terrain.is_name())
    }
}

#[derive(BorshSerialize, BorshDeserialize, PartialEq)]
pub enum Cost {
    Blocked,
    Enter(f64),
}

#[derive(BorshSerialize, BorshDeserialize, PartialEq)]
pub enum Terrain {
    Number(f64),
    /// A code point.
    Character(u32),
    Boolean(bool),
    Name(String),
}

impl Terrain {
    fn is_name(&self) -> bool {
        matches!(self, Self::Name(_))
    }
}

/// x and y.
pub type Point = [i32; 2];
/// x, y, width and height.
pub type Area = [i32; 4];
/// From and to.
pub type Ends = [Point; 2];

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Link {
    pub ends: Ends,
    pub cost: f64,
    pub one_way: bool,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Fence {
    pub ends: Ends,
    pub one_way: bool,
}
