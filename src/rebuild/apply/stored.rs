//! One state from all that were given, at the addresses that the plan will see.

use rustc_hash::FxHashMap;

use super::moves::Moves;
use crate::model::state::State;
use crate::rebuild::ConfigGraph;
use crate::terraform::refresh::Refresh;

pub struct Stored {
    pub state: State,
    pub refresh: Refresh,
    /// The next run gives some object a new address.
    pub has_moves: bool,
    /// Nothing shows that the plan refreshed this state: it may have been made with `-refresh=false`.
    pub may_skip_refresh: bool,
}

impl Stored {
    pub fn merged(states: &[State], graph: &ConfigGraph) -> Option<Stored> {
        let records_cbd = |state: &State| state.objects.iter().all(|object| object.create_before_destroy.is_some());
        let moves = Moves::new(graph.config, graph.release);
        let mut has_moves = false;
        let mut renamed = |state: &State| {
            let mut renamed = state.clone();
            for (object, old) in renamed.objects.iter_mut().zip(&state.objects).filter(|_| !state.refreshed) {
                object.moved_from = moves.follow(&mut object.address).then(|| old.address.clone().into());
                has_moves |= object.moved_from.is_some();
            }
            renamed
        };
        let mut best = renamed(states.iter().max_by_key(|state| (state.refreshed, records_cbd(state)))?);
        let refresh = match (best.refreshed, records_cbd(&best)) {
            (false, _) => Refresh::Pending,
            (true, false) => Refresh::DependenciesDone,
            (true, true) => Refresh::Done,
        };
        if let Some(other) = states.iter().find(|state| records_cbd(state)).filter(|_| !records_cbd(&best)).map(renamed)
        {
            let others: FxHashMap<_, _> =
                other.objects.iter().map(|object| ((&object.address, &object.deposed), object)).collect();
            for object in &mut best.objects {
                if let Some(other) = others.get(&(&object.address, &object.deposed)) {
                    (object.create_before_destroy, object.provider) =
                        (other.create_before_destroy, other.provider.clone());
                }
            }
        }
        Some(Stored { state: best, refresh, has_moves, may_skip_refresh: false })
    }
}
