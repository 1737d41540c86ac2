//! Switches off one way of saving time, so that the benchmark can measure what it buys.
//!
//! Only a build with the feature `switches` has any: it reads a name from `GRIDWAY_WITHOUT`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Speedup {
    Lines,
    ShortSearch,
    HubLabels,
    Repair,
    Bypass,
    Guide,
    Doorways,
    JumpsFirst,
    Tables,
    NarrowLanes,
    EarlierFields,
    Runs,
}

impl Speedup {
    #[cfg(not(feature = "switches"))]
    #[inline(always)]
    pub fn is_on(self) -> bool {
        true
    }

    #[cfg(feature = "switches")]
    pub fn is_on(self) -> bool {
        use Speedup::*;
        static OFF: std::sync::LazyLock<Option<Speedup>> = std::sync::LazyLock::new(|| {
            let name = std::env::var("GRIDWAY_WITHOUT").ok()?;
            let all = [
                Lines,
                ShortSearch,
                HubLabels,
                Repair,
                Bypass,
                Guide,
                Doorways,
                JumpsFirst,
                Tables,
                NarrowLanes,
                EarlierFields,
                Runs,
            ];
            Some(all.into_iter().find(|it| format!("{it:?}") == name).expect("GRIDWAY_WITHOUT names a speedup"))
        });
        *OFF != Some(self)
    }
}
