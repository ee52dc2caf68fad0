//! What each release does, as one table of named switches. No other module compares releases.

use Switch::*;

use super::release::{Release, Tool, Version};

/// One way in which releases differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Switch {
    // The language.
    /// The language of 0.12, with `for_each` and keys that are text, and its way of printing plans.
    Hcl2,
    /// Modules take `count`, `for_each` and `depends_on`, and have a start and an end in the graph.
    ModuleExpansion,
    /// Providers are named by source address, not by type alone.
    ProviderSources,
    /// The function `sensitive`.
    SensitiveFunction,
    /// `moved` blocks. A targeted run is refused while one is pending.
    MovedBlocks,
    /// `import` blocks.
    ImportBlocks,
    /// The `id` of an import may be an expression.
    ImportIdExpressions,
    /// `check` blocks.
    CheckBlocks,
    /// `removed` blocks.
    RemovedBlocks,
    /// A `removed` block without `destroy = false` forgets its objects, and does not destroy them.
    RemovedForgetsByDefault,
    /// `try` and `can` are unknown only where their result is. Before, any unknown in what they name made them so.
    PreciseTry,
    /// A data source is read during the apply if a resource that it names changes. Before, that took `depends_on`.
    ReferencesDeferReads,
    /// `ephemeral` blocks.
    EphemeralResources,
    /// `action` blocks and their triggers.
    Actions,
    /// `x.tofu` is loaded, and hides `x.tf`.
    TofuFiles,

    // The names of steps.
    /// Blocks and values are printed with `(expand)`. Before, a block was `(prepare state)` and a value was bare.
    ExpandSuffix,
    /// `create_before_destroy` destroys the old object as `(destroy deposed KEY)`, not as a plain `(destroy)`.
    ReplacementDeposes,
    /// A variable's `validation` blocks are a step.
    ValidationSteps,
    /// Every variable is two steps, `(expand, input)` and `(expand, reference)`.
    SplitVariables,
    /// A cycle is listed one name to a line, in the order of the search, rotated to start at the shortest name.
    RotatedCycleList,

    // The waits that the configuration makes.
    /// A reference to a whole module also waits for the module's start.
    WholeModuleAwaitsStart,
    /// A call of a provider's function waits for the configured provider.
    FunctionsAwaitProvider,
    /// An import waits for what the keys in its `to` name.
    ImportAwaitsKeys,
    /// Each trigger of an action is a step of the apply. Later a resource waits for the action itself.
    TriggerSteps,

    // The waits between creates and destroys.
    /// State lists all that an object depends on, by any path and by absolute address, and that orders changes too.
    TransitiveDependencies,
    /// A destroy waits for what its provisioners name.
    DestroyAwaitsReferences,
    /// A destroy waits for what its `count` names.
    DestroyAwaitsCount,
    /// The configuration orders destroys, and values wait for them. Later only state does.
    ConfigurationOrdersDestroys,
    /// An old object stays for every block that waits for its own by any path in the apply graph.
    OldObjectAwaitsAllWaiters,
    /// A change waits for the destroys of what its block names.
    ChangeAwaitsNamedDestroys,
    /// A change is ordered against the destroys of its dependents.
    ChangeAwaitsDependentDestroys,
    /// A block waits for all that it names, not only for its `count` or `for_each`.
    BlockAwaitsReferences,
    /// An instance waits for its block inside an instance of a repeated module too.
    RepeatedInstanceAwaitsBlock,
    /// An instance that is not in state yet is ordered against destroys, by what its block depends on.
    NewObjectsHaveDependencies,
    /// Forgetting an object is ordered as destroying it is.
    ForgetIsOrdered,
    /// A destroy's wait across providers is left out if it closes a loop.
    SkipsLoopsAcrossProviders,
    /// It is also left out once the graph has any loop at all.
    SkipsAfterAnyLoop,
    /// The apply graph loses what only the end of a module waits for.
    PrunesApplyGraph,

    // `create_before_destroy`.
    /// It can put a plain `(destroy)` last. That of a deposed object always goes last.
    PlainDestroyCanGoLast,
    /// State records it.
    StateRecordsCbd,
    /// A destroy takes it from state, even where the block is still there.
    DestroyReadsStoredCbd,
    /// Refresh writes it to state.
    RefreshUpdatesCbd,
    /// Refresh writes an inherited setting too, and leaves alone that of an object which is removed.
    RefreshKeepsInheritedCbd,
    /// A plan with `-refresh=false` writes it to state too.
    UpdatesCbdWithoutRefresh,
    /// It also spreads along the waits between creates and destroys.
    CbdSpreadsInApplyGraph,

    // State.
    /// Refresh adds the configuration's dependencies to those in state. Before, it only filled an empty list.
    RefreshAddsDependencies,
    /// Instance `[0]` loses its key when the block changes from `count` to `for_each`.
    ForEachDropsIndexZero,
    /// A module's only instance becomes `[0]` when the call gains `count`, and the other way round.
    ImpliedModuleMoves,

    // The command line.
    /// `plan` builds the apply graph, and so reports its cycles.
    PlanBuildsApplyGraph,
    /// `-target` leaves the other destroys out of the graph.
    TargetAvoidsDestroyCycles,
    /// `TF_LOG_CORE=error` logs the whole failing graph. Before, only `TF_LOG=trace` did.
    CoreLog,
    /// `graph` takes a plan as `-plan=FILE`.
    GraphPlanOption,
    /// Providers are installed in `.terraform/providers`, not `.terraform/plugins`, and there is a lock file.
    ProvidersDirectory,
    /// A plan's JSON says `applyable`.
    PlanSaysApplyable,

    // Bugs.
    /// Resources that depend on one with `create_before_destroy` are misordered (#11753).
    MisordersCbdDependents,
    /// Destroys get needless waits, also across modules (#22976, #22937).
    NeedlessDestroyWaits,
    /// The end of a module waits for its destroys (#26186).
    ModuleEndAwaitsDestroys,
    /// An object that is removed can lose `create_before_destroy`.
    RemovalLosesCbd,
    /// Destroys are ordered across providers even where that makes a loop (#31857, #31917).
    DestroysLoopAcrossProviders,
    /// `destroy` plans the whole configuration first, and fails on instances that are gone.
    DestroyNeedsEveryInstance,
}

/// A release, the switches that it turned on, and those that it turned off.
type Row = (Version, &'static [Switch], &'static [Switch]);

#[rustfmt::skip]
const TERRAFORM: &[Row] = &[
    ((0, 0, 0), &[DestroyAwaitsReferences, DestroyAwaitsCount, ConfigurationOrdersDestroys, ChangeAwaitsNamedDestroys,
        PrunesApplyGraph, PlainDestroyCanGoLast, ForEachDropsIndexZero, MisordersCbdDependents,
        DestroysLoopAcrossProviders], &[]),
    ((0, 8, 7), &[], &[MisordersCbdDependents]),
    ((0, 12, 0), &[Hcl2, ReplacementDeposes, OldObjectAwaitsAllWaiters, TargetAvoidsDestroyCycles, NeedlessDestroyWaits,
        RemovalLosesCbd], &[DestroyAwaitsCount, PlainDestroyCanGoLast]),
    ((0, 12, 13), &[], &[NeedlessDestroyWaits]),
    ((0, 12, 14), &[TransitiveDependencies], &[]),
    ((0, 13, 0), &[ModuleExpansion, ProviderSources, ExpandSuffix, PlainDestroyCanGoLast, StateRecordsCbd,
        ModuleEndAwaitsDestroys],
        &[DestroyAwaitsReferences, ConfigurationOrdersDestroys, OldObjectAwaitsAllWaiters, ForEachDropsIndexZero]),
    ((0, 13, 3), &[DestroyReadsStoredCbd], &[ModuleEndAwaitsDestroys]),
    ((0, 13, 4), &[RefreshUpdatesCbd], &[]),
    ((0, 14, 0), &[RefreshKeepsInheritedCbd, ProvidersDirectory, ReferencesDeferReads], &[RemovalLosesCbd]),
    ((0, 15, 0), &[ChangeAwaitsDependentDestroys, RefreshAddsDependencies, CoreLog, GraphPlanOption, SensitiveFunction], &[]),
    ((1, 1, 0), &[MovedBlocks], &[]),
    ((1, 2, 0), &[PlanBuildsApplyGraph], &[]),
    ((1, 3, 0), &[DestroyNeedsEveryInstance], &[ChangeAwaitsNamedDestroys]),
    ((1, 3, 1), &[SkipsLoopsAcrossProviders, SkipsAfterAnyLoop], &[]),
    ((1, 3, 2), &[], &[DestroysLoopAcrossProviders]),
    ((1, 3, 5), &[], &[DestroyNeedsEveryInstance]),
    ((1, 4, 0), &[NewObjectsHaveDependencies], &[]),
    ((1, 5, 0), &[ImportBlocks, CheckBlocks], &[]),
    ((1, 6, 0), &[BlockAwaitsReferences, PreciseTry, ImportIdExpressions], &[]),
    ((1, 7, 0), &[RemovedBlocks, RepeatedInstanceAwaitsBlock], &[]),
    ((1, 8, 0), &[PlanSaysApplyable], &[]),
    ((1, 8, 1), &[WholeModuleAwaitsStart], &[]),
    ((1, 9, 0), &[ValidationSteps, UpdatesCbdWithoutRefresh], &[]),
    ((1, 10, 0), &[EphemeralResources, ForgetIsOrdered], &[PrunesApplyGraph]),
    ((1, 11, 0), &[], &[SkipsAfterAnyLoop]),
    ((1, 14, 0), &[Actions, TriggerSteps], &[]),
    ((1, 16, 0), &[RotatedCycleList, CbdSpreadsInApplyGraph], &[TriggerSteps]),
];

/// OpenTofu starts from this release of Terraform.
const FORK: Version = (1, 6, 0);

#[rustfmt::skip]
const OPENTOFU: &[Row] = &[
    (FORK, &[ImportAwaitsKeys, RemovedForgetsByDefault], &[]),
    ((1, 7, 0), &[RemovedBlocks, FunctionsAwaitProvider], &[]),
    ((1, 8, 0), &[TofuFiles], &[]),
    ((1, 9, 0), &[ValidationSteps, SplitVariables, UpdatesCbdWithoutRefresh], &[]),
    ((1, 11, 0), &[EphemeralResources, ImpliedModuleMoves], &[]),
];

/// The switches that are on in a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Behaviour(u128);

/// Releases of one program that agree on some switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Era {
    pub first: Release,
    /// The first release that differs, if there is one.
    pub next: Option<Release>,
}

type Table = [(Version, Behaviour)];

const OF_TERRAFORM: &Table = &accumulate::<{ TERRAFORM.len() }>(Behaviour(0), TERRAFORM);
const OF_OPENTOFU: &Table = &accumulate::<{ OPENTOFU.len() }>(look_up(OF_TERRAFORM, FORK), OPENTOFU);

const fn accumulate<const N: usize>(mut behaviour: Behaviour, rows: &[Row]) -> [(Version, Behaviour); N] {
    let (mut table, mut row) = ([(FORK, behaviour); N], 0);
    while row < N {
        let (version, on, off) = rows[row];
        behaviour.0 = (behaviour.0 | bits(on)) & !bits(off);
        table[row] = (version, behaviour);
        row += 1;
    }
    table
}

const fn bits(mut switches: &[Switch]) -> u128 {
    let mut bits = 0;
    while let [first, rest @ ..] = switches {
        (bits, switches) = (bits | 1 << *first as u8, rest);
    }
    bits
}

const fn look_up(mut table: &Table, version: Version) -> Behaviour {
    const fn rank((major, minor, patch): Version) -> u128 {
        (major as u128) << 64 | (minor as u128) << 32 | patch as u128
    }
    while table.len() > 1 && rank(table[table.len() - 1].0) > rank(version) {
        table = table.split_at(table.len() - 1).0;
    }
    table[table.len() - 1].1
}

const fn table(tool: Tool) -> &'static Table {
    match tool {
        Tool::Terraform => OF_TERRAFORM,
        Tool::OpenTofu => OF_OPENTOFU,
    }
}

/// The releases that have a row, oldest first.
pub(super) fn first_releases(tool: Tool) -> impl Iterator<Item = Release> {
    table(tool).iter().map(move |&(version, _)| Release { tool, version })
}

impl Behaviour {
    /// A release that is newer than the table behaves as its last row.
    pub const fn of(release: Release) -> Behaviour {
        look_up(table(release.tool), release.version)
    }

    /// Whether the switch is on.
    pub const fn has(self, switch: Switch) -> bool {
        self.0 & 1 << switch as u8 != 0
    }

    /// Splits a program's releases wherever one of `switches` changes. The oldest come first.
    pub(crate) fn eras(tool: Tool, switches: &[Switch]) -> Vec<Era> {
        let rows = table(tool).chunk_by(|(_, ours), (_, theirs)| (ours.0 ^ theirs.0) & bits(switches) == 0);
        let firsts: Vec<Release> = rows.map(|rows| Release { tool, version: rows[0].0 }).collect();
        firsts.iter().zip(1..).map(|(&first, next)| Era { first, next: firsts.get(next).copied() }).collect()
    }
}

impl Era {
    /// The last of its releases that changed anything.
    pub fn newest(self) -> Release {
        let rows = table(self.first.tool).iter().map(|row| Release { version: row.0, ..self.first });
        rows.take_while(|&row| Some(row) != self.next).last().unwrap_or(self.first)
    }

    /// Whether a patch release ended it.
    pub fn is_brief(self) -> bool {
        self.next.is_some_and(|next| next.version.2 > 0 && next.version.1 == self.first.version.1)
    }

    /// Whether OpenTofu started from one of its releases.
    pub fn includes_fork(self) -> bool {
        self.first.version <= FORK && self.next.is_none_or(|next| FORK < next.version)
    }

    /// The numbers of its first and last release, where it has such. Only a brief era is told to the patch.
    pub fn bounds(self) -> (Option<String>, Option<String>) {
        let number = |(major, minor, patch): Version| match self.is_brief() {
            true => format!("{major}.{minor}.{patch}"),
            false => format!("{major}.{minor}"),
        };
        let before = |next: Release| match next.version {
            (major, minor, 0) if minor > 0 => (major, minor - 1, 0),
            (major, minor, patch) if patch > 0 => (major, minor, patch - 1),
            _ => self.newest().version,
        };
        ((self.first.version != TERRAFORM[0].0).then(|| number(self.first.version)), self.next.map(before).map(number))
    }
}

impl Switch {
    /// The first release of that program to have it.
    pub fn first_in(self, tool: Tool) -> Option<Release> {
        Behaviour::eras(tool, &[self]).into_iter().map(|era| era.first).find(|release| release.has(self))
    }
}

impl Release {
    /// Short for `Behaviour::of(release).has(switch)`.
    pub const fn has(self, switch: Switch) -> bool {
        Behaviour::of(self).has(switch)
    }

    /// OpenTofu of the same number, if there can be one.
    pub(crate) fn as_opentofu(self) -> Option<Release> {
        (self.version >= FORK).then_some(Release { tool: Tool::OpenTofu, ..self })
    }

    /// The next release of the same program in which the switch is the other way, such as the one that fixes a bug.
    pub fn next_change(self, switch: Switch) -> Option<Release> {
        let mut changes = Behaviour::eras(self.tool, &[switch]).into_iter().filter_map(|era| era.next);
        changes.find(|next| next.version > self.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_ascend_and_each_changes_what_it_lists() {
        for (rows, table, start) in
            [(TERRAFORM, OF_TERRAFORM, Behaviour(0)), (OPENTOFU, OF_OPENTOFU, look_up(OF_TERRAFORM, FORK))]
        {
            assert!(rows.is_sorted_by(|earlier, later| earlier.0 < later.0));
            let before = [start].into_iter().chain(table.iter().map(|row| row.1));
            for ((version, on, off), before) in rows.iter().zip(before) {
                assert!(on.iter().all(|&it| !before.has(it)) && off.iter().all(|&it| before.has(it)), "{version:?}");
            }
        }
    }

    #[test]
    fn opentofu_has_nothing_that_terraform_added_after_the_fork() {
        let release = Release::opentofu(1, 16, 0);
        assert!(release.has(BlockAwaitsReferences) && release.has(TofuFiles) && release.has(PrunesApplyGraph));
        assert!(!release.has(RotatedCycleList) && !Release::NEWEST.has(TofuFiles));
    }

    #[test]
    fn eras_are_the_distinct_rows() {
        let eras = Behaviour::eras(Tool::Terraform, &[PlainDestroyCanGoLast, Hcl2]);
        assert_eq!(eras.iter().map(|era| era.first.version).collect::<Vec<_>>(), [(0, 0, 0), (0, 12, 0), (0, 13, 0)]);
        assert_eq!((eras[1].next, eras[2].next), (Some(eras[2].first), None));
        let fixed = Release::terraform(0, 13, 1).next_change(ModuleEndAwaitsDestroys);
        assert_eq!(fixed, Some(Release::terraform(0, 13, 3)));
        assert_eq!(TofuFiles.first_in(Tool::Terraform), None);
        assert_eq!(eras[1].newest(), Release::terraform(0, 12, 14));
        assert_eq!(eras[0].bounds(), (None, Some("0.11".to_owned())));
        let brief = Behaviour::eras(Tool::Terraform, &[ModuleEndAwaitsDestroys])[1];
        assert_eq!(brief.bounds(), (Some("0.13.0".to_owned()), Some("0.13.2".to_owned())));
    }
}
